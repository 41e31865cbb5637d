import { type AnyNode, type FunctionDeclaration, parse, type VariableDeclarator } from 'acorn';
import { full } from 'acorn-walk';
import { transformSync } from 'esbuild';
import MagicString from 'magic-string';
import type { Kernel } from '../src/core/kernel.js';

/**
 * GPU.js makes every local variable a float, so an index kept in one is slow, and wrong past 2²⁴.
 * This replaces each `const` that names whole-number arithmetic with that arithmetic itself.
 */
class IndexInliner {
  /** What each index or loop counter stands for. Kernels never shadow a name. */
  private readonly indices = new Map<string, string>();
  readonly text: MagicString;

  constructor(private readonly code: string) {
    this.text = new MagicString(code);
  }

  /** Nodes arrive children first, in source order. */
  visit(node: AnyNode): void {
    if (node.type === 'Identifier') {
      const index = this.indices.get(node.name);
      if (index) this.text.update(node.start, node.end, index);
    } else if (node.type === 'VariableDeclaration') {
      const [declarator] = node.declarations;
      const isCounter = this.code.slice(0, node.start).endsWith('for (');
      if (isCounter) this.indices.set(this.textOf(declarator.id), this.textOf(declarator.id));
      else if (node.kind === 'const' && this.declare(declarator)) {
        this.text.remove(node.start, node.end);
      } else this.forget(declarator);
    }
  }

  private textOf(node: AnyNode): string {
    return this.code.slice(node.start, node.end);
  }

  /** A name that an earlier block used for an index now holds a float. */
  private forget({ id }: VariableDeclarator): void {
    this.indices.delete(this.textOf(id));
    this.text.update(id.start, id.end, this.textOf(id));
  }

  private declare({ id, init }: VariableDeclarator): boolean {
    if (init && id.type === 'ObjectPattern') {
      for (const property of id.properties) {
        if (property.type !== 'Property') continue;
        const member = `${this.textOf(init)}.${this.textOf(property.key)}`;
        this.indices.set(this.textOf(property.value), member);
      }
      return true;
    }
    if (!init || !this.isWhole(init)) return false;
    const text = this.text.slice(init.start, init.end);
    this.indices.set(this.textOf(id), init.type === 'BinaryExpression' ? `(${text})` : text);
    return true;
  }

  private isWhole(node: AnyNode): boolean {
    if (node.type === 'Literal') return Number.isSafeInteger(node.value);
    if (node.type === 'Identifier') return this.indices.has(node.name);
    if (node.type === 'BinaryExpression') {
      return '+-*'.includes(node.operator) && this.isWhole(node.left) && this.isWhole(node.right);
    }
    return /^this\.(thread|constants)\.\w+$/.test(this.textOf(node));
  }
}

/** Turns a module whose first export is a TypeScript function into the kernel that ships. */
export function kernelSource(typescript: string): Kernel {
  const { code } = transformSync(typescript, { loader: 'ts' });
  const [exported] = parse(code, { ecmaVersion: 'latest', sourceType: 'module' }).body;
  const { id, params, body } = (exported as { declaration: FunctionDeclaration }).declaration;
  const inliner = new IndexInliner(code);
  full(body, (node) => inliner.visit(node as AnyNode));
  const names = params.map(({ start, end }) => code.slice(start, end)).join(', ');
  const source = `function (${names}) ${inliner.text.slice(body.start, body.end)}`;
  return {
    name: id.name,
    source: source.replace(/\/\/.*/g, '').replace(/\s+/g, ' '),
    lanes: /return \[/.test(source) ? 4 : 1,
  };
}
