import { byId } from './dom.js';

/** Tabs as WAI-ARIA has them: one stop for the Tab key, and the arrows move among them. */
export function setUpTabs(onSelect: (id: string) => void): void {
  const tabs = [...document.querySelectorAll<HTMLElement>('[role=tab]')];
  const select = (tab: HTMLElement): void => {
    for (const each of tabs) {
      each.setAttribute('aria-selected', String(each === tab));
      each.tabIndex = each === tab ? 0 : -1;
    }
    byId('panel').setAttribute('aria-labelledby', tab.id);
    onSelect(tab.id);
  };
  tabs.forEach((tab, i) => {
    const targets: Record<string, number> = {
      ArrowLeft: i - 1,
      ArrowRight: i + 1,
      Home: 0,
      End: -1,
    };
    tab.addEventListener('click', () => select(tab));
    tab.addEventListener('keydown', (event) => {
      const target = event.key in targets && tabs.at(targets[event.key] % tabs.length);
      if (!target) return;
      event.preventDefault();
      target.focus();
      select(target);
    });
  });
  select(tabs[0]);
}
