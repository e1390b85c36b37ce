# .gitlab-ci.yml. Replace the address with that of your copy of Lateral.
test:
  image: node:24
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # The clone must reach back to where the branch began.
    GIT_DEPTH: "100"
  script:
    - npm ci
    # An after_script would be stopped after five minutes.
    - |
      if ! npm test; then
        npm install --global --prefix /tmp/lateral git+https://github.com/OWNER/lateral.git
        /tmp/lateral/bin/lateral run -- npm test
        exit 1
      fi
