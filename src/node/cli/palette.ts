import type { Command } from 'commander';
import { InputError, type PaletteColor, palette } from '../../index.js';
import { checkOutputs } from '../files/check-outputs.js';
import { outputAt, STDOUT } from '../files/destination.js';
import { Input } from '../files/input.js';
import { print, write } from '../files/output.js';
import { note } from '../files/terminal.js';
import { inEightBits, painted } from '../picture/bitmap.js';
import { checkPictureName, pictureFormatOf } from './data-files.js';
import { backendOf, DEVICE_OPTIONS, type DeviceFlags } from './devices.js';
import { addExamples, addGroup, wholeNumber } from './flags.js';
import { percent, textTable } from './text-table.js';

interface PaletteFlags extends DeviceFlags {
  readonly nColors?: number;
  readonly out?: string;
  readonly json?: boolean;
}

function summaryOf(colors: PaletteColor[]): string {
  const rows = colors.map(({ hex, share, rgb }) => [hex, percent(share), ...rgb.map(String)]);
  return textTable([['colour', 'share', 'red', 'green', 'blue'], ...rows], [0]);
}

async function findPalette(path: string, flags: PaletteFlags): Promise<void> {
  const { nColors, out, json } = flags;
  await checkOutputs({ '--out': out, '--json': json ? '-' : undefined }, [path]);
  if (out) checkPictureName(out);
  const isOutPrinted = out !== undefined && outputAt(out).descriptor === STDOUT;
  if (isOutPrinted && process.stdout.isTTY)
    throw new InputError('Name a file for the picture with --out.');
  const backend = await backendOf(flags);
  const input = await Input.open(path);
  const format = await pictureFormatOf(input);
  if (!format)
    throw new InputError(`${input.name} is not a PNG or JPEG picture. Convert it to one.`);
  const { decode, encode } = await import('../picture/codecs.js');
  const bitmap = decode(input.name, format, await input.whole());

  const { colors, labels } = await palette(inEightBits(bitmap), { nColors, backend });
  if (colors.length === 0) throw new InputError(`Every pixel of ${input.name} is transparent.`);
  if (out) await write(out, encode(out, painted(bitmap, colors, labels)));
  if (json) await print(`${JSON.stringify({ colors })}\n`);
  else if (isOutPrinted) note(summaryOf(colors).trimEnd());
  else await print(summaryOf(colors));
}

export function addPalette(program: Command): void {
  const command = program
    .command('palette')
    .description("find a picture's main colours")
    .argument('[picture]', 'PNG or JPEG; - is standard input', '-')
    .option('-k, --n-colors <n>', 'the most colours to find, up to 256 (default: 8)', wholeNumber)
    .option('--out <file>', 'the picture, painted in those colours')
    .option('--json', 'print the colours as JSON')
    .action(findPalette);
  addExamples(command, ['palette logo.png --json', 'palette photo.jpg -k 16 --out poster.png']);
  addGroup(command, 'Where to run:', DEVICE_OPTIONS);
}
