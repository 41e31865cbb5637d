import { expect } from 'chai';
import { PHONE, usePlayground } from './visitor.js';

/** The milliseconds that the page waits after a first iteration. */
const FIRST_PAUSE = 430;

/** Starts a fit that is slow enough to watch, and holds it after its first iteration. */
async function holdFit({ page }) {
  // A pause of the page then ends only when the test lets it, however slow the machine is.
  await page.evaluate((firstPause) => {
    const setTimeout = window.setTimeout.bind(window);
    window.setTimeout = (resume, delay, ...rest) => {
      if (delay !== firstPause) return setTimeout(resume, delay, ...rest);
      window.setTimeout = setTimeout;
      window.resumeFit = resume;
    };
  }, FIRST_PAUSE);
  await page.check('#slowly');
  await page.waitForFunction(() => window.resumeFit);
  return () =>
    page.evaluate(() => {
      window.resumeFit();
      window.resumeFit = undefined;
    });
}

describe('the playground', () => {
  const visit = usePlayground();

  it('draws each method and each covariance type differently', async () => {
    const user = await visit();
    const pictures = new Set();
    for (const [selector, values] of [
      ['#covariance', ['tied', 'diag', 'spherical', 'EEV', 'full']],
      ['#points-method', ['KMeans', 'FuzzyCMeans', 'MeanShift']],
    ]) {
      for (const value of values) {
        await user.choose(selector, value);
        expect(await user.text('#status')).to.match(/^Finished/);
        pictures.add(
          await user.page.locator('#plot canvas').evaluate((canvas) => canvas.toDataURL()),
        );
      }
    }
    expect(pictures.size).to.equal(8);
  });

  it('leaves nothing of a fit that is stopped, or overtaken by another tab', async () => {
    const user = await visit();
    let resume = await holdFit(user);
    expect(await user.hues()).to.be.above(1);
    await user.page.click('#stop');
    await user.act(resume());
    expect(await user.text('#status')).to.equal('Stopped.');
    await user.expectNoResult();

    await user.tick('#slowly', false);
    resume = await holdFit(user);
    await user.click('#picture');
    await resume();
    expect(await user.text('#status')).to.equal('Finished.');
    expect(await user.count('#plot, #curve, #profiles')).to.equal(0);
  });

  it('allows what the library does, and names its own fields otherwise', async () => {
    const user = await visit();
    await user.choose('#points-method', 'FuzzyCMeans');
    for (const [field, good, bad, message] of [
      ['#fuzziness', '1.05', '1', /^“Fuzziness” must be a number above 1, and at most 1000/],
      ['#seed', '4294967295', '4294967296', /^“Random seed” must be a whole number from 0/],
      ['#iterations', '1', '', /^“Most iterations” needs a number\.$/],
      ['#clusters', '65', '2.5', /^“Clusters” must be a whole number from 1 to 4096/],
    ]) {
      await user.fill(field, bad);
      expect(await user.text('#error')).to.match(message);
      expect(await user.count(`${field}:invalid`)).to.equal(1);
      await user.expectNoResult();
      await user.fill(field, good);
      expect([await user.text('#error'), await user.count(`${field}:invalid`)]).to.deep.equal([
        '',
        0,
      ]);
    }
    expect(await user.texts('#warnings li')).to.include(
      'The fit did not converge in 1 iteration. Raise “Most iterations”.',
    );
    await user.fill('#clusters', '2000');
    expect(await user.text('#error')).to.equal(
      '“Clusters” is 2000, but the data has only 1500 rows. Lower “Clusters”, or give more rows.',
    );

    await user.choose('#points-method', 'GaussianMixture');
    await user.fill('#clusters', '2');
    await user.drop(
      'tiny.csv',
      'a,b\n0.0001,0.0002\n0.0002,0.0004\n0.0004,0.0008\n0.0003,0.0006\n',
    );
    await user.tick('[name=standardize]', false);
    expect(await user.text('#warnings'))
      .to.contain('Tick “Scale the columns alike”.')
      .and.not.to.match(/[a-z][A-Z]|--|\btol\b/);
  });

  it('forgets a bandwidth when the data or its units change', async () => {
    const user = await visit();
    await user.choose('#points-method', 'MeanShift');
    for (const change of [
      () => user.choose('#points-source', 'Five round clouds'),
      () => user.drop('few.csv', 'a,b\n1,2\n2,1\n8,9\n9,8\n'),
      () => user.tick('[name=standardize]', false),
    ]) {
      await user.fill('#bandwidth', '77');
      expect(await user.text('#plot-caption')).to.contain('The bandwidth is 77');
      await change();
      expect(await user.page.inputValue('#bandwidth')).to.equal('');
      expect(await user.text('#plot-caption')).to.match(/The bandwidth is (?!77)/);
    }
  });

  it('keeps 30 clusters distinct', async () => {
    const user = await visit();
    await user.choose('#points-method', 'KMeans');
    await user.fill('#clusters', '30');
    const marks = await user.page
      .locator('.glyph')
      .evaluateAll((glyphs) =>
        glyphs.map((glyph) => [getComputedStyle(glyph).color, glyph.textContent]),
      );
    expect(new Set(marks.map(([color]) => color)).size).to.equal(30);
    expect(new Set(marks.map(([, shape]) => shape)).size).to.equal(3);
  });

  it('draws by mouse and by keyboard, and undoes and clears', async () => {
    const user = await visit();
    const rows = async () => Number.parseInt(await user.text('#plot-caption'), 10);
    await user.choose('#points-source', 'Draw your own');
    await user.click('#sheet');
    await user.press('ArrowLeft');
    await user.press('Space');
    expect([await rows(), await user.count('#profiles > li')]).to.deep.equal([37, 5]);
    await user.click('button:text("Clear")');
    expect([await rows(), await user.text('#status')]).to.deep.equal([0, 'Draw some points.']);
    await user.expectNoResult();
    await user.click('button:text("Undo")');
    expect(await rows()).to.equal(37);
    await user.page.focus('#sheet');
    await user.press('Control+z');
    expect(await rows()).to.equal(12);
  });

  it("works by touch at a phone's width, and keeps its messages in view", async () => {
    const user = await visit('points', PHONE);
    const { page } = user;
    await user.choose('#points-source', 'Draw your own');
    await user.act(page.tap('#sheet'));
    expect(await user.text('#plot-caption')).to.match(/^12 rows/);

    await page.locator('#iterations').evaluate((field) => field.scrollIntoView());
    await user.fill('#iterations', '0');
    const [{ y, height }, scrolled] = [
      await page.locator('#error p').boundingBox(),
      await page.evaluate('scrollY'),
    ];
    expect(scrolled).to.be.above(400);
    expect(y).to.be.within(0, PHONE.viewport.height - height);

    await user.fill('#iterations', '50');
    await user.drop('long.csv', `${'a_long_name_'.repeat(9)},b,c\n1,2,9\n2,1,8\n8,9,2\n9,8,1\n`);
    await page.focus('#points');
    for (const tab of ['text', 'picture', 'points']) {
      await user.press('ArrowLeft');
      expect(await page.getAttribute(':focus[aria-selected=true]', 'id')).to.equal(tab);
      expect(await page.evaluate('document.documentElement.scrollWidth')).to.equal(
        PHONE.viewport.width,
      );
    }
  });

  it('follows dark mode, in its plot too', async () => {
    const { page } = await visit();
    const plot = () => page.locator('#plot canvas').evaluate((canvas) => canvas.toDataURL());
    const paper = async () =>
      Number(
        /\d+/.exec(
          await page.locator('.stage').evaluate((stage) => getComputedStyle(stage).backgroundColor),
        ),
      );
    const light = await plot();
    expect(await paper()).to.equal(255);
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await paper()).to.be.below(50);
    await page.waitForFunction(
      (before) => document.querySelector('#plot canvas').toDataURL() !== before,
      light,
    );
  });
});

describe('the playground with GPUs', () => {
  const visit = usePlayground({ hasGpu: true });

  it('finishes the fit that a race interrupts, and races every device to that answer', async () => {
    const user = await visit();
    await user.choose('#points-method', 'KMeans');
    const expected = await user.objective();
    await user.choose(
      '#device',
      await user.page.locator('#device option', { hasText: /^webgl2/ }).getAttribute('value'),
    );
    expect(await user.text('#status')).to.match(/on webgl2\.$/);
    const resume = await holdFit(user);
    await user.page.click('#race');
    await user.act(resume());
    expect(await user.text('#status')).to.contain('won the race');
    expect(await user.objective()).to.be.closeTo(expected, expected / 1000);
    expect(await user.count('#profiles > li')).to.equal(5);
    const names = (await user.texts('#lanes li > :first-child')).map((name) => name.split(' ')[0]);
    expect(names).to.include.members(['webgpu', 'webgl2', 'webgl', 'cpu']);
    for (const note of await user.texts('#lanes li .note')) {
      expect(Number.parseFloat(note.replaceAll(',', ''))).to.be.closeTo(expected, expected / 1000);
    }
    await user.tick('#slowly', false);
    expect(await user.count('#lanes li')).to.equal(0);
  });
});
