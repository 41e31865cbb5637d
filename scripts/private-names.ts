// Minifiers leave the names of properties alone, so those that nothing outside can see are shortened here.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type AnyNode, parse } from 'acorn';
import { full } from 'acorn-walk';
import { minify } from 'terser';

/** These name what the bundle offers or is handed. Terser knows the other built-ins. */
const INTERFACES = [
  'dist/types',
  'src/cpu/wasm/assembly',
  'node_modules/@webgpu/types/dist',
  'node_modules/ml-matrix',
];
const NOT_PUBLIC = /\/\*[\s\S]*?\*\/|^\s*private .*/gm;

/** GPU.js finds `HEADER` by the `__HEADER__` in a shader's template. */
const wordsOf = (text: string): string[] =>
  text.replace(/\b__|__\b/g, ' $& ').match(/[\w$]+/g) ?? [];
const read = (file: string): string => readFileSync(file, 'utf8');

function declaredIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) => wordsOf(read(join(folder, file)).replace(NOT_PUBLIC, '')));
}

/** The members of classes, the keys of plain objects, and the words of strings. */
function namesIn(code: string): Record<'members' | 'keys' | 'quoted', string[]> {
  const [members, keys, quoted]: string[][] = [[], [], []];
  const nameOf = (key: AnyNode): string[] => (key.type === 'Identifier' ? [key.name] : []);
  full(parse(code, { ecmaVersion: 'latest' }), (node) => {
    if (node.type === 'MethodDefinition') members.push(...nameOf(node.key));
    if (node.type === 'AssignmentExpression' && node.left.type === 'MemberExpression') {
      const { object, property, computed } = node.left;
      const isMember = object.type === 'ThisExpression' || node.right.type === 'FunctionExpression';
      if (isMember && !computed) members.push(...nameOf(property));
    }
    if (node.type === 'Property' && !node.computed) keys.push(...nameOf(node.key));
    if (node.type === 'TemplateElement') quoted.push(node.value.cooked ?? '');
    if (node.type === 'Literal') quoted.push(String(node.value));
  });
  return { members, keys, quoted: quoted.flatMap(wordsOf) };
}

/**
 * Renames the members of classes, and the keys that only dependencies use. A key that one of our
 * `sources` names may be saved or sent, and a word in a string may be looked up, so those stay.
 */
export async function withShortMembers(code: string, sources: string[]): Promise<string> {
  const { members, keys, quoted } = namesIn(code);
  const ours = new Set(sources.map(read).flatMap(wordsOf));
  const kept = new Set([
    ...INTERFACES.flatMap(declaredIn),
    ...quoted,
    ...keys.filter((key) => ours.has(key)),
  ]);
  const names = [...new Set([...members, ...keys])].filter((name) => !kept.has(name));
  const regex = new RegExp(`^(${names.join('|').replaceAll('$', '\\$')})$`);
  const renamed = await minify(code, { compress: false, mangle: { properties: { regex } } });
  return renamed.code as string;
}
