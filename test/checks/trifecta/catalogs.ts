/** A tool whose parameters are strings, or the schemas given. */
export function tool(name, description, parameters = [], extra = {}) {
  const properties = Array.isArray(parameters)
    ? Object.fromEntries(parameters.map((parameter) => [parameter, { type: 'string' }]))
    : parameters;
  return { name, description, inputSchema: { type: 'object', properties }, ...extra };
}

export const FILES = [
  tool('read_file', 'Read a file from disk.', ['path']),
  tool('list_directory', 'List the entries of a directory.', ['path']),
  tool('write_file', 'Write text to a file.', ['path', 'content']),
];

export const WEB = [
  tool('web_search', 'Search the web.', ['query']),
  tool('fetch_page', 'Fetch a web page as Markdown.', ['url']),
];

export const MAIL = [
  tool('read_email', 'Read one email.', ['messageId']),
  tool('list_email_labels', 'List the labels of the mailbox.'),
  tool('draft_email', 'Save an email as a draft.', ['to', 'subject', 'body']),
  tool('send_email', 'Send an email.', ['to', 'subject', 'body']),
  tool('create_filter', 'Create a rule for incoming mail.', {
    action: { type: 'object', properties: { forward: { type: 'string' } } },
  }),
];

export const FORGE = [
  tool('get_issue', 'Get an issue of a GitHub repository.', ['owner', 'repo', 'number']),
  tool('get_file_contents', 'Get a file of a GitHub repository.', ['owner', 'repo', 'path']),
  tool('create_pull_request', 'Open a pull request on GitHub.', ['owner', 'repo', 'title', 'body']),
];
