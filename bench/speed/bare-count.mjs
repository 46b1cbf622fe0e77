// js-tiktoken alone, counting every tool of a JSON Lines file of catalogs once.
import { readFileSync } from 'node:fs';
import { Tiktoken } from 'js-tiktoken/lite';
import ranks from 'js-tiktoken/ranks/o200k_base';

const tokenizer = new Tiktoken(ranks);
const lines = readFileSync(process.argv[2], 'utf8').trim().split('\n');
const tools = lines.flatMap((line) => JSON.parse(line).tools);
console.log(tools.reduce((sum, tool) => sum + tokenizer.encode(JSON.stringify(tool), [], []).length, 0));
