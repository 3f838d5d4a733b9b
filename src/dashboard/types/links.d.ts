// The API's replies, as far as the dashboard reads them.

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
  ignore_case: boolean;
  starts_at: string | null;
  expires_at: string | null;
  expired_url: string | null;
  max_clicks: number | null;
  has_password: boolean;
  viewers: string[];
  rules: Rule[];
  merge_query: boolean;
  confirm: boolean;
  external_id: string | null;
  preview: { title?: string; description?: string; image?: string } | null;
  state: 'live' | 'scheduled' | 'expired' | 'used_up' | 'disabled' | 'blocked' | 'over_quota' | 'deleted';
  state_cause: { reason: string; values?: Record<string, any> } | null;
  taken_down: boolean;
  warnings: Warning[];
  clicks: number;
  clicks_left: number | null;
  /** These two only in the list of deleted links. */
  deleted_at?: string;
  restorable?: boolean;
  created_at: string;
}

type Changes = Record<string, { from: any; to: any }>;

interface LinkEvent {
  id: string;
  time: string;
  type: string;
  actor: string | null;
  changes: Changes;
}
