const { configs } = require('@eslint/js');
const globals = require('globals');

const MARKUP = ['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'write'];

module.exports = [
  configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  {
    files: ['**/*.js'],
    languageOptions: { globals: globals.browser },
    rules: {
      'no-eval': 'error',
      'no-implied-eval': 'error',
      'no-restricted-properties': [
        'error',
        ...MARKUP.map((property) => ({ property, message: "Users' text stays text: use el()." })),
      ],
    },
  },
  { files: ['**/*.cjs'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
