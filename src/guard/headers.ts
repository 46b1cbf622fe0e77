import { stringField } from '../model/catalog.js';
import { asObject, childPointer, type Json, type JsonObject, valueAt } from '../model/json.js';

const HTTP_TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

/** A modern HTTP server wants some arguments repeated in headers. A host that speaks stdio leaves that to us. */
export class ParameterHeaders {
  /** By tool: each header's name, with a pointer into the arguments. */
  private readonly mirrored = new Map<string, [name: string, pointer: string][]>();

  /** Takes note of the tools in a result, if it holds any. */
  learn(result: Json | undefined): void {
    const { tools } = asObject(result);
    for (const tool of Array.isArray(tools) ? tools : []) {
      const name = stringField(tool, 'name') ?? '';
      const found = annotated(asObject(tool).inputSchema, '');
      if (found.length > 0) this.mirrored.set(name, found);
      else this.mirrored.delete(name);
    }
  }

  of({ name, arguments: values = null }: JsonObject): Record<string, string> {
    return Object.fromEntries(
      (this.mirrored.get(String(name)) ?? []).flatMap(([header, pointer]) => {
        const value = valueAt(values, pointer) ?? null;
        return typeof value === 'object' ? [] : [[header, String(value)]];
      }),
    );
  }
}

function annotated(schema: Json | undefined, pointer: string): [string, string][] {
  return Object.entries(asObject(asObject(schema).properties)).flatMap(([key, property]): [string, string][] => {
    const header = stringField(property, 'x-mcp-header') ?? '';
    const inner = childPointer(pointer, key);
    return HTTP_TOKEN.test(header) ? [[header, inner]] : annotated(property, inner);
  });
}
