# Checks the numbers, builds the site and deploys it. In the repository's Settings > Pages,
# set Source to "GitHub Actions".
name: Pages

on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  DEPLOY: ${{ github.event_name != 'pull_request' && github.ref_name == github.event.repository.default_branch }}

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      # `sitegen workflow` renews this. Never install sitegen by name: on the package index that is another project.
      - run: pip install .github/sitegen/sitegen-*.whl
      - run: sitegen check --markdown >> "$GITHUB_STEP_SUMMARY"
      - id: pages
        if: env.DEPLOY == 'true'
        uses: actions/configure-pages@v6
      - if: failure() && steps.pages.outcome == 'failure'
        run: echo '::error::In Settings > Pages, set Source to "GitHub Actions". Then re-run this workflow.'
      - run: sitegen build --url "$BASE_URL"
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
      - if: env.DEPLOY == 'true'
        uses: actions/upload-pages-artifact@v5
        with:
          path: site
          include-hidden-files: true # for .well-known

  deploy:
    if: github.event_name != 'pull_request' && github.ref_name == github.event.repository.default_branch
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    concurrency:
      group: pages
      cancel-in-progress: false
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
