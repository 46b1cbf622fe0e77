// A CI runner obeys a log line that starts with `::`, and one that holds `##[`, `##vso[` or `##teamcity[` anywhere.
const COMMAND_START = /:(?=:)(?<=^ *:)|#(?=#[a-z]{0,8}\[)/gim;

/** Any format may be printed into a CI log. Rewrites the first character of whatever a runner would obey. */
export function defuseLogCommands(text: string, rewrite: (hex: string) => string): string {
  return text.replace(COMMAND_START, (character) => rewrite(character === ':' ? '003A' : '0023'));
}
