// A bundler keeps every member of an object, so those that a build never reads are cut here.
import { readFileSync } from 'node:fs';
import { parse } from 'acorn';
import { simple } from 'acorn-walk';
import { type Plugin, transformSync } from 'esbuild';
import MagicString from 'magic-string';

/** A named object with one of these is a pass or a query. */
const FORMS = ['plain', 'portable', 'answer'];

/** These check a cluster's messages, and only Node has clusters. */
export const CLUSTER_MEMBERS: readonly string[] = ['jobSchema', 'answerSchema'];

/** A module as JavaScript, without those members of its passes and queries. The code behind them drops out. */
export function withoutMembers(typescript: string, unused: readonly string[]): string {
  const { code } = transformSync(typescript, { loader: 'ts' });
  const text = new MagicString(code);
  simple(parse(code, { ecmaVersion: 'latest', sourceType: 'module' }), {
    ObjectExpression({ properties, end }) {
      const names = properties.map(
        ({ start }) => /^(?:async )?(\w*)/.exec(code.slice(start))?.[1] ?? '',
      );
      if (!names.includes('name') || !FORMS.some((form) => names.includes(form))) return;
      properties.forEach(({ start }, i) => {
        if (unused.includes(names[i])) text.remove(start, properties[i + 1]?.start ?? end - 1);
      });
    },
  });
  return text.toString();
}

export const withoutClusters: Plugin = {
  name: 'without-clusters',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const source = readFileSync(path, 'utf8');
      if (!source.includes('jobSchema')) return undefined;
      // As TypeScript, it also loses the imports that are now unused.
      return { contents: withoutMembers(source, CLUSTER_MEMBERS), loader: 'ts' };
    });
  },
};
