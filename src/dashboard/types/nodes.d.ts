// The API's replies about nodes and webhooks, as far as the dashboard reads them.

interface Tier {
  status: string;
  requests?: number;
}

/** What is optional is not in the health check. */
interface NodeReport {
  status: string;
  conditions: string[];
  version?: string;
  requests?: number;
  memory: Tier & { links: number; used_bytes?: number; capacity_bytes?: number; evictions?: number };
  copy: Tier & { links: number; bytes: number };
  redis: Tier & { servers: number; servers_down: number; errors?: number };
  store: Tier & { poll_age_seconds: number; failovers: number; kind?: string; address?: string; errors?: number };
  spool: { status: string; bytes: number; files: number; dropped_clicks?: number };
  clock: { status: string; skew_seconds: number };
}

interface FleetNode {
  id: string;
  name: string;
  kind: 'store' | 'edge';
  version: string;
  status: 'ok' | 'behind' | 'lost';
  last_seen: string;
  spool_bytes: number;
  copy: { links: number; complete: boolean };
}

interface Webhook extends Record<'id' | 'backlog' | 'delivered' | 'failed', number> {
  url: string;
  events: string[];
  secret?: string;
  state: 'ok' | 'failing' | 'paused';
  waiting_since: string | null;
  next_attempt_at: string | null;
}

interface Delivery {
  id: string;
  type: string;
  time: string;
  ok: boolean;
  status: number | null;
  error: string | null;
  duration_ms: number;
}
