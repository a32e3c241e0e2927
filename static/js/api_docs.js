const reference = document.querySelector("#reference");

SwaggerUIBundle({
  domNode: reference,
  url: reference.dataset.schema,
  validatorUrl: null, // it would send the schema's address to another site
  defaultModelsExpandDepth: -1,
  syntaxHighlight: false,
});
