import { expect } from 'chai';
import { decode } from 'fast-png';
import { useCommand } from '../../support/command.js';
import { expectRejection } from '../../support/expect.js';
import { runHere } from '../../support/in-process.js';
import { BLUE, jpegOf, pixels, pngOf, RED } from '../../support/pictures.js';

describe('gpu-em palette', () => {
  const cli = useCommand();
  const run = (bytes, flags) => runHere(`palette ${cli.write('in.png', bytes)} ${flags}`);
  const out = () => `--out ${cli.path('out.png')}`;
  const painted = () => [...decode(cli.read('out.png', null)).data];

  it('prints the colours of standard input', async () => {
    const { stdout, stderr } = await cli.run('palette', { input: pngOf(RED, BLUE) });
    expect([stdout, stderr]).to.deep.equal([
      'colour   share  red  green  blue\n#143cdc  75.0%   20     60   220\n#c82828  25.0%  200     40    40\n',
      '',
    ]);
  });

  it('prints JSON, and paints a picture that keeps its alpha', async () => {
    const { stdout } = await run(pngOf([...RED, 255], [...BLUE, 17]), `-k 1 --json ${out()}`);
    expect(JSON.parse(stdout)).to.deep.equal({ colors: [{ rgb: RED, hex: '#c82828', share: 1 }] });
    expect(painted()).to.deep.equal(pixels([...RED, 255], [...RED, 17]));
  });

  it('keeps the depth of 16 bits, their faintest pixel, and what is transparent', async () => {
    const picture = pngOf([25_800, 0, 65_535, 1], [7, 8, 9, 0], { depth: 16 });
    expect((await run(picture, out())).stdout).to.match(/\n#6400ff +100\.0% .*\n$/);
    expect(painted()).to.deep.equal(pixels([25_700, 0, 65_535, 1], [7, 8, 9, 0]));
  });

  it('reads a JPEG', async () => {
    const { colors } = JSON.parse((await run(jpegOf(RED, BLUE), '-k 2 --json')).stdout);
    expect(colors.map(({ share }) => share)).to.deep.equal([0.75, 0.25]);
  });

  it('refuses what it cannot read or write', async () => {
    const picture = pngOf(RED, BLUE);
    for (const [bytes, flags, message] of [
      ['x,y\n1,2\n', '--json', /in\.png is not a PNG or JPEG picture/],
      [picture.subarray(0, 60), '--json', /cut short/],
      [pngOf([...RED, 0], [...BLUE, 0]), '--json', /Every pixel .* is transparent/],
      [picture, `--out ${cli.path('in.png')}`, /which is an input/],
      [picture, `--out ${cli.path('out.csv')}`, /Name it \.png or \.jpg/],
      [picture, '--out - --json', /standard output/],
    ]) {
      await expectRejection(run(bytes, flags), 'InputError', message);
    }
    await cli.fails('palette -k 0', /-k must be a whole number from 1 to 256/, { input: picture });
  });
});
