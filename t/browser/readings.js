// What a page's figures and charts say.
import { eventually } from './server.js';

export const seesFigures = (tab, figures) => tab.seesAll(tab.page.locator('.figures dd:visible'), figures);

/** The labels and the counts of the page's first chart. */
export const chartOf = (tab) =>
  tab.page
    .locator('canvas')
    .first()
    .evaluate((canvas) => {
      const { labels, datasets } = window.Chart.getChart(canvas).data;
      return { labels: labels.map((label) => label.replace(/\s/g, ' ')), counts: datasets[0].data };
    });

/** Waits until the bars that are not empty are these, each as `label: count`. */
export const seesBars = (tab, bars) =>
  eventually(async () => {
    const { labels, counts } = await chartOf(tab);
    return counts.flatMap((count, index) => (count ? [`${labels[index]}: ${count}`] : []));
  }, bars);
