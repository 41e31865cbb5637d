// Finds which functions and branches of a file run, and cuts out the rest.
import { type AnyNode, parse, type SwitchStatement } from 'acorn';
import { full } from 'acorn-walk';
import MagicString from 'magic-string';

const CUT = 'throw Error("gpu-em.min.js lacks this part of GPU.js");';
/** A branch this short costs less than its replacement. */
const SHORT = 16;

const parsed = (code: string): AnyNode => parse(code, { ecmaVersion: 'latest' });

function childrenOf(node: AnyNode): AnyNode[] {
  return Object.values(node)
    .flat()
    .filter((value) => typeof (value as AnyNode | null)?.type === 'string') as AnyNode[];
}

/** The children of a node that may never run. */
function branchesOf(node: AnyNode): AnyNode[] {
  if (node.type === 'IfStatement') return [node.consequent, node.alternate ?? []].flat();
  if (node.type === 'SwitchStatement') return node.cases;
  const isBlock = 'body' in node && (node.body as AnyNode).type === 'BlockStatement';
  return isBlock && /Function|For|While/.test(node.type) ? [node.body as AnyNode] : [];
}

/** The code, with a call at the start of each branch. `call` writes it, given the branch's position. */
export function withProbes(code: string, call: (position: number) => string): string {
  const text = new MagicString(code);
  full(parsed(code), (node) => {
    for (const branch of branchesOf(node as AnyNode)) {
      const probe = `${call(branch.start)};`;
      if (branch.type === 'SwitchCase') {
        text.appendLeft(code.indexOf(':', branch.test?.end ?? branch.start) + 1, probe);
      } else if (branch.type === 'BlockStatement') {
        // A directive must stay first.
        const [first] = branch.body;
        text.appendLeft(first && 'directive' in first ? first.end : branch.start + 1, probe);
      } else text.prependRight(branch.start, `{${probe}`).appendLeft(branch.end, '}');
    }
  });
  return text.toString();
}

/** The name and the body, if the node defines a method in a class, an object or a prototype. */
function methodOf(node: AnyNode): { name: string; body: AnyNode } | undefined {
  let [key, value]: (AnyNode | undefined)[] = [];
  if (node.type === 'MethodDefinition' || node.type === 'Property') ({ key, value } = node);
  if (node.type === 'ExpressionStatement' && node.expression.type === 'AssignmentExpression') {
    const { left, right } = node.expression;
    if (left.type === 'MemberExpression') [key, value] = [left.property, right];
  }
  if (key?.type !== 'Identifier' || value?.type !== 'FunctionExpression') return undefined;
  return { name: key.name, body: value.body };
}

/** The names of the methods that ran. */
export function methodsRun(code: string, ran: ReadonlySet<number>): string[] {
  const visit = (node: AnyNode): string[] => {
    const method = methodOf(node);
    const own = method && ran.has(method.body.start) ? [method.name] : [];
    return own.concat(childrenOf(node).flatMap(visit));
  };
  return visit(parsed(code));
}

/** A branch's `var`s belong to its whole function, so their declarations outlive it. */
function hoistedFrom(node: AnyNode): string {
  if (node.type.includes('Function')) return '';
  if (node.type !== 'VariableDeclaration' || node.kind !== 'var')
    return childrenOf(node).map(hoistedFrom).join('');
  return node.declarations.map(({ id }) => ('name' in id ? `var ${id.name};` : '')).join('');
}

const onlyThrows = (node: AnyNode): boolean =>
  node.type === 'BlockStatement' && node.body[0]?.type === 'ThrowStatement';

export interface Coverage {
  /** The positions of the branches that ran. */
  readonly ran: ReadonlySet<number>;
  /** Those of them that stay whole. */
  readonly kept: ReadonlySet<number>;
  /** The methods that ran in any file. One of the same name stays, lest it uncover what it overrides. */
  readonly methods: ReadonlySet<string>;
  readonly keepsErrors: boolean;
}

/** The code, in which whatever did not run is gone or throws. */
export function withoutUnrun(code: string, { ran, kept, methods, keepsErrors }: Coverage): string {
  const text = new MagicString(code);

  function cutCases({ cases }: SwitchStatement): void {
    // A case may go whole if that leaves its values to a `default` that throws.
    const defaultThrows = cases.some(({ test, start }) => !test && !ran.has(start));
    for (const branch of cases) {
      const { start, end, test, consequent } = branch;
      const hoisted = hoistedFrom(branch);
      if (ran.has(start)) visit(branch);
      else if (test && defaultThrows && !hoisted) text.remove(start, end);
      else if (consequent.length > 0) text.update(consequent[0].start, end, hoisted + CUT);
    }
  }

  function visit(node: AnyNode): void {
    // Such a function stands in for a built-in that old browsers lack.
    if (node.type === 'LogicalExpression' && node.right.type === 'FunctionExpression') return;
    const method = methodOf(node);
    if (method && !methods.has(method.name)) {
      const comma = node.type === 'Property' ? /^\s*,/.exec(code.slice(node.end))?.[0] : '';
      text.remove(node.start, node.end + (comma?.length ?? 0));
    } else if (node.type === 'SwitchStatement') cutCases(node);
    else {
      const branches = branchesOf(node);
      for (const child of childrenOf(node)) {
        const isError = keepsErrors && node.type === 'IfStatement' && onlyThrows(child);
        if (branches.includes(child) && kept.has(child.start)) continue;
        if (!branches.includes(child) || ran.has(child.start)) visit(child);
        else if (!isError && code.slice(child.start, child.end).replace(/\s/g, '').length > SHORT)
          text.update(child.start, child.end, `{${hoistedFrom(child)}${CUT}}`);
      }
    }
  }

  visit(parsed(code));
  return text.toString();
}
