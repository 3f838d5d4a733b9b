// The API's replies, as far as the dashboard reads them.

interface Count {
  value: string;
  clicks: number;
}

/** A row of the table in core/visitor/dimension.hpp, as the page gets it. */
interface Dimension {
  name: string;
  label: string;
  chinese_label: string;
  for_one_link: boolean;
}

type Interval = 'hour' | 'day' | 'week' | 'month';

/** It also has a list of Counts under the name of each Dimension. */
interface Stats {
  from: string;
  to: string;
  timezone: string;
  interval: Interval;
  clicks: number;
  visitors: number;
  bot_clicks: number;
  series: { time: string; clicks: number }[];
  /** For each list, the clicks of the values that it leaves out. */
  rest: Record<string, number>;
}

interface LinkStats extends Stats {
  total_clicks: number;
  imported_clicks: number;
}

interface CampaignCell {
  campaign: string;
  channel: string;
  clicks: number;
}

interface OverallStats extends Stats {
  links: number;
  links_created: { time: string; links: number }[];
  top_links: Pick<Link, 'code' | 'short_url' | 'url' | 'title' | 'state' | 'clicks'>[];
  campaigns: CampaignCell[];
}

interface Click {
  time: string;
  ip: string | null;
  referrer: string | null;
  user_agent: string | null;
  language: string | null;
}

interface ClickPage {
  clicks: Click[];
  next_cursor: string | null;
  logging: boolean;
}

interface Window {
  /** There once vendor/chart.js has loaded. */
  Chart: new (canvas: HTMLCanvasElement, configuration: object) => { destroy(): void };
}
