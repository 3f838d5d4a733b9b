// A use of the client that openapi-typescript makes from openapi.json. openapi.t compiles it.
import createClient from "openapi-fetch";

import type { components, paths } from "./api";

const api = createClient<paths>({ baseUrl: "/api" });
const url = "https://example.com/";

const { data: link, error } = await api.POST("/v1/links", { body: { url } });
if (link) {
  const texts: string[] = [link.url, link.code, link.short_url, link.created_at, ...link.tags];
  const flags: boolean[] = [link.enabled, link.forward_query, link.has_password];
  // @ts-expect-error A title can be null.
  const title: string = link.title;
  await api.PATCH("/v1/links/{code}", { params: { path: { code: link.code } }, body: { title: null } });
} else {
  const detail: string = error.detail;
}

// @ts-expect-error A link needs a URL.
await api.POST("/v1/links", { body: { code: "spring" } });

await api.POST("/v1/batch", { body: { links: [{ url }, { url, reuse: false, rules: [{ if: { device: "ios" }, url }] }] } });
await api.POST("/v1/users", { body: { name: "ann" } });
await api.POST("/v1/users/{name}/keys", { params: { path: { name: "ann" } }, body: {} });
await api.POST("/v1/blocks", { body: { domain: "bad.example" } });
const destinations: string[] | undefined = (await api.GET("/v1/links")).data?.links.map((one) => one.url);
// A report is a string where it is CSV.
const report = (await api.GET("/v1/stats")).data;
const clicks: number | undefined = typeof report === "object" ? report.clicks : undefined;

type Wait = components["responses"]["Problem"]["headers"]["Retry-After"];
const seconds = (wait: Wait): number | undefined => wait;
