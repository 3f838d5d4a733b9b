// The API's replies, as far as the dashboard reads them. src/api/openapi has them in full.

interface Caller {
  name: string;
  admin: boolean;
}

/** What the router gives to a page. The signal fires when the page is left. */
interface PageContext {
  caller: Caller;
  query: Record<string, string | undefined>;
  signal: AbortSignal;
}

interface Rule {
  if?: { device?: string; language?: string; country?: string };
  url?: string;
  split?: { weight: number; url: string }[];
}

interface Link {
  code: string;
  short_url: string;
  url: string;
  owner: string | null;
  title: string | null;
  tags: string[];
  campaign: string | null;
  channel: string | null;
  redirect_status: number | null;
  enabled: boolean;
  forward_query: boolean;
  starts_at: string | null;
  expires_at: string | null;
  expired_url: string | null;
  max_clicks: number | null;
  has_password: boolean;
  viewers: string[];
  rules: Rule[];
  clicks: number;
  created_at: string;
}

interface Count {
  value: string;
  clicks: number;
}

type Dimension =
  'referrers' | 'browsers' | 'systems' | 'devices' | 'languages' | 'countries' | 'channels' | 'destinations';

interface Stats extends Record<Dimension, Count[]> {
  interval: 'hour' | 'day';
  clicks: number;
  visitors: number;
  bot_clicks: number;
  series: { time: string; clicks: number }[];
}

interface OverallStats extends Stats {
  links: number;
  links_created: { time: string; links: number }[];
  top_links: Pick<Link, 'code' | 'short_url' | 'url' | 'title' | 'clicks'>[];
  campaigns: { campaign: string; channel: string; clicks: number }[];
}

interface Click {
  time: string;
  ip: string | null;
  referrer: string | null;
  user_agent: string | null;
  language: string | null;
}

interface User extends Caller {
  blocked: boolean;
  has_password: boolean;
  created_at: string;
}

interface ApiKey {
  id: number;
  label: string | null;
  created_at: string;
  expires_at: string | null;
  quota: { creates?: number | null; redirects?: number | null; period: string } | null;
  usage: { creates: number | null; redirects: number | null; resets_at: string } | null;
}

interface Block {
  id: number;
  ip?: string;
  domain?: string;
  reason: string | null;
  created_at: string;
}

interface Tier {
  status: string;
  requests: number;
}

interface NodeReport {
  version: string;
  status: string;
  requests: number;
  memory: Tier & { links: number; used_bytes: number; capacity_bytes: number; evictions: number };
  redis: Tier & { servers: number; servers_down: number; errors: number };
  store: Tier & { kind: 'sqlite' | 'mysql'; poll_age_seconds: number; errors: number };
  spool: { status: string; bytes: number; files: number; dropped_clicks: number };
}

interface ImportReport extends Record<'created' | 'unchanged' | 'overwritten' | 'refused', number> {
  dry_run: boolean;
  problems: { line: number; detail: string }[];
  links: { line: number; url: string; short_url: string | null }[];
  notes: string[];
}

interface Window {
  /** There once vendor/chart.js has loaded. */
  Chart: new (canvas: HTMLCanvasElement, configuration: object) => { destroy(): void };
}
