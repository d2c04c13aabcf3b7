import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

const GRAMMAR_DSL = "alias blank choice field grammar optional prec repeat repeat1 seq token".split(" ");

export default defineConfig(
  globalIgnores(["target", "**/dist"]),
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ["**/*.ts"],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    files: ["server/report/page/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
  {
    files: ["grammars/*/grammar.js"],
    languageOptions: {
      sourceType: "commonjs",
      globals: Object.fromEntries(GRAMMAR_DSL.map((name) => [name, "readonly"])),
    },
    rules: {
      "no-unused-vars": ["error", { argsIgnorePattern: "^_$" }],
      // tree-sitter compiles these patterns with Rust's engine, which needs more escapes than JavaScript's.
      "no-useless-escape": "off",
    },
  },
);
