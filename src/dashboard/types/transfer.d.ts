// The API's replies, as far as the dashboard reads them.

interface ImportReport extends Record<'created' | 'unchanged' | 'overwritten' | 'refused', number> {
  dry_run: boolean;
  problems: (Problem & { line: number })[];
  links: { line: number; url: string; short_url: string | null }[];
  notes: string[];
}

/** A row that has `error` is refused, and is a Problem. */
interface SheetRow extends Problem {
  row: number;
  cells: string[];
  found?: 'same' | 'elsewhere';
  warnings?: Warning[];
  clicks?: number;
  first_clicked_at?: string | null;
  last_clicked_at?: string | null;
}

interface SheetPart {
  rows: number;
  columns: string[];
  note: string | null;
  results: SheetRow[];
  next_offset: number | null;
}
