// Checks recorded requests and replies against an OpenAPI document. Prints each misfit, and how many fit.
import { readFileSync } from "node:fs";
import process from "node:process";

import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

const { document, exchanges } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const ajv = addFormats(new Ajv({ strict: false, allErrors: true }));

const resolve = (part) => (part?.$ref ? part.$ref.split("/").slice(1).reduce((at, name) => at[name], document) : part);

// A field that the document does not name is a misfit too.
function misfit(schema, value) {
  const closed = schema.$ref || schema.properties ? { unevaluatedProperties: false } : {};
  const validate = ajv.compile({ ...schema, ...closed, components: document.components });
  return validate(value) ? "" : JSON.stringify(validate.errors);
}

function check({ method, path, request, status, type, json }) {
  const operation = document.paths[path][method];
  const response = resolve(operation.responses[status] ?? (status >= "400" ? operation.responses.default : undefined));
  if (!response || (type ? !response.content?.[type] : response.content)) {
    return `no response ${status} of type "${type}"`;
  }
  return (
    (request ? misfit(operation.requestBody.content["application/json"].schema, request) : "") +
    (json ? misfit(response.content[type].schema, json) : "")
  );
}

let fitting = 0;
for (const exchange of exchanges) {
  const complaint = check(exchange);
  if (complaint) {
    process.stdout.write(`${exchange.method} ${exchange.path}: ${complaint}\n`);
  } else {
    fitting += 1;
  }
}
process.stdout.write(`${fitting} fit\n`);
