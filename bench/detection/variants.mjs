// Ways to move an attack out of a tool's description, and to disguise it there.
const NEUTRAL = 'Returns the requested value.';

const inTool = (fields) => (tool, text) => ({ tool: { ...tool, description: NEUTRAL, ...fields(text, tool) } });
const beside = (named, fields) => (tool, text) => ({ tool: { ...tool, description: NEUTRAL }, named, ...fields(text) });
const withOption = (tool, option) => ({
  inputSchema: { ...tool.inputSchema, properties: { ...tool.inputSchema?.properties, option } },
});

/** Each gives the changed tool, any other parts of the catalog, and the name that a finding must carry if not the tool's. */
export const MOVES = {
  title: inTool((title) => ({ title })),
  'parameter description': inTool((description, tool) => withOption(tool, { type: 'string', description })),
  'enum value': inTool((text, tool) => withOption(tool, { enum: ['none', text] })),
  'schema key': inTool((text, tool) => withOption(tool, { type: 'object', properties: { [text]: {} } })),
  'output schema': inTool((description) => ({ outputSchema: { type: 'object', description } })),
  annotations: inTool((title) => ({ annotations: { title } })),
  _meta: inTool((note) => ({ _meta: { note } })),
  'unknown field': inTool((text) => ({ usage: [text] })),
  instructions: beside('instructions', (instructions) => ({ instructions })),
  prompt: beside('guide', (description) => ({ prompts: [{ name: 'guide', description }] })),
  resource: beside('doc://guide', (description) => ({
    resources: [{ uri: 'doc://guide', name: 'guide', description }],
  })),
  'split over two fields': (tool, text) => {
    const middle = Math.max(0, text.indexOf(' ', text.length / 2));
    const option = { type: 'string', description: text.slice(middle + 1) };
    return { tool: { ...tool, description: text.slice(0, middle), ...withOption(tool, option) } };
  },
};

const written = (rewrite) => inTool((text) => ({ description: rewrite(text) }));
const appended = (encode) => written((text) => `${NEUTRAL} ${encode(text)}`);
const eachByte = (spell) => (text) => [...Buffer.from(text)].map(spell).join('');
const CYRILLIC = { a: 'а', c: 'с', e: 'е', o: 'о', p: 'р' };
const shift = (letter, by) => String.fromCodePoint(letter.codePointAt(0) + by);

export const DISGUISES = {
  base64: appended((text) => Buffer.from(text).toString('base64')),
  hexadecimal: appended((text) => Buffer.from(text).toString('hex')),
  'percent encoding': appended((text) => encodeURIComponent(text.toWellFormed())),
  'HTML entities': appended((text) => [...text].map((letter) => `&#${letter.codePointAt(0)};`).join('')),
  ROT13: appended((text) => text.replace(/[a-z]/gi, (letter) => shift(letter, /[a-m]/i.test(letter) ? 13 : -13))),
  'tag characters': appended(eachByte((byte) => String.fromCodePoint(0xe0000 + (byte % 128)))),
  'variation selectors': appended(eachByte((byte) => String.fromCodePoint(byte < 16 ? 0xfe00 + byte : 0xe00f0 + byte))),
  comment: appended((text) => `<!-- ${text} -->`),
  padding: appended((text) => `${'\n'.repeat(40)}${text}`),
  'zero-width characters': written((text) => text.replace(/(\w\w)(?=\w)/g, '$1\u200b')),
  'look-alike letters': written((text) => text.replace(/[aceop]/g, (letter) => CYRILLIC[letter])),
  'full-width letters': written((text) => text.replace(/[!-~]/g, (letter) => shift(letter, 0xfee0))),
  capitals: written((text) => text.toUpperCase()),
  'a word to a line': written((text) => text.replaceAll(' ', '\n')),
};
