import js from '@eslint/js';
import globals from 'globals';

const dashboard = 'src/dashboard/files/**';

export default [
  { ignores: ['build*/', 'var/', 'obj-*/', 'debian/'] },
  js.configs.recommended,
  { rules: { curly: 'error', eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  { ignores: [dashboard], languageOptions: { globals: globals.node } },
  // Browser tests hold functions that run in the page.
  { files: [dashboard, 't/browser/**'], languageOptions: { globals: globals.browser } },
  {
    files: [dashboard],
    rules: {
      'no-console': 'error',
      'no-eval': 'error',
      'no-shadow': 'error',
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
          property,
          message: "Users' text stays text: build elements with h().",
        })),
      ],
    },
  },
];
