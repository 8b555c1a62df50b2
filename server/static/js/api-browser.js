// Swagger UI over the server's OpenAPI document. "Try it out" uses this browser's sign-in.

document.documentElement.classList.toggle("dark-mode", matchMedia("(prefers-color-scheme: dark)").matches);
window.SwaggerUIBundle({
  url: "/api/v1/openapi.json",
  dom_id: "#browser",
  syntaxHighlight: false,
  defaultModelsExpandDepth: -1,
  validatorUrl: null,
});
