// What the API says when it refuses a request, or doubts that it was meant.

interface Problem {
  detail: string;
  error?: string;
  field?: string;
  reason?: string;
  values?: Record<string, any>;
}

interface Warning {
  field: string;
  warning: string;
  detail: string;
  values?: Record<string, any>;
}
