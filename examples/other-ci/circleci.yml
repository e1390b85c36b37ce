# .circleci/config.yml. Replace the address with that of your copy of Lateral.
version: 2.1
jobs:
  test:
    docker:
      - image: cimg/node:lts
    steps:
      # The default checkout leaves out the base's files.
      - checkout:
          method: full
      - run: npm ci
      - run: npm test
      # CircleCI names no target branch. For one that is not the default, add --base BRANCH.
      - run:
          name: Lateral
          when: on_fail
          no_output_timeout: 30m
          command: |
            npm install --global --prefix /tmp/lateral git+https://github.com/OWNER/lateral.git
            /tmp/lateral/bin/lateral run -- npm test
workflows:
  test:
    jobs: [test]
