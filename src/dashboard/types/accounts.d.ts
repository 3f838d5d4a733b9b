// The API's replies about accounts and blocks, as far as the dashboard reads them.

interface NamedRole {
  name: string;
  role: 'viewer' | 'editor' | 'manager';
}

type KeyScope = 'all' | 'links' | 'read' | 'create';

interface Caller {
  name: string;
  admin: boolean;
  scope: KeyScope;
  teams: NamedRole[];
  signed_in_with: 'key' | 'cookie' | 'single_sign_on';
}

interface Domain {
  namespace: string;
  base_url: string;
  default: boolean;
}

interface Quota {
  creates?: number | null;
  redirects?: number | null;
  period: string;
}

interface QuotaHolder {
  quota: Quota | null;
  usage: { creates: number | null; redirects: number | null; resets_at: string } | null;
}

interface Owner extends QuotaHolder {
  name: string;
  links: number;
  created_at: string;
}

interface User extends Owner {
  admin: boolean;
  blocked: boolean;
  has_password: boolean;
  teams: NamedRole[];
}

interface Team extends Owner {
  members: NamedRole[];
}

interface ApiKey extends QuotaHolder {
  id: number;
  label: string | null;
  scope: KeyScope;
  created_at: string;
  expires_at: string | null;
}

interface Block {
  id: number;
  ip?: string;
  domain?: string;
  reason: string | null;
  created_at: string;
}

interface StoreEvent extends LinkEvent {
  code: string | null;
  subject: string | null;
}
