import js from "@eslint/js";

const MARKUP = "a game's text must stay text: build elements with dom.js";

export default [
    js.configs.recommended,
    {
        rules: {
            "no-undef": "off", // tsc knows the browser's names.
            eqeqeq: "error",
            "prefer-const": "error",
            "no-var": "error",
            "no-eval": "error",
            "max-len": ["error", 120],
            "no-restricted-properties": [
                "error",
                ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: MARKUP })),
            ],
        },
    },
];
