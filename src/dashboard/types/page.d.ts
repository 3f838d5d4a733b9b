/** What the router gives to a page. The signal fires when the page is left. */
interface PageContext {
  caller: Caller;
  query: Record<string, string | undefined>;
  signal: AbortSignal;
}
