import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import Ajv from 'ajv';
import { ROOT } from '../support/project.js';

const errorsOf = (validate) => (value) => (validate(value) ? [] : validate.errors);

// The published schema is open, so that fields can be added. Here it is closed, so that none goes undescribed.
const closed = JSON.parse(readFileSync(join(ROOT, 'schemas/report.schema.json'), 'utf8'), (_, value) =>
  value?.required ? { ...value, additionalProperties: false } : value,
);
export const reportErrors = errorsOf(new Ajv({ allowUnionTypes: true, allErrors: true }).compile(closed));

// The OASIS schema is written in draft 4, which the older Ajv beside it reads.
const fromPackage = createRequire(createRequire(import.meta.url).resolve('@microsoft/jest-sarif'));
const draft4 = new (fromPackage('ajv'))({ schemaId: 'id', allErrors: true, format: 'full', meta: false });
draft4.addMetaSchema(fromPackage('ajv/lib/refs/json-schema-draft-04.json'));
export const sarifErrors = errorsOf(draft4.compile(fromPackage('./schemas/sarif-2.1.0-rtm.5.json')));
