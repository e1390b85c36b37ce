/**
 * What the sandbox may show. A place starts at the root, at the home folder (`~`), or at each path that a variable
 * holds (`$NAME`), and its names may be globs.
 */
const places = (text: string): string[] => text.trim().split(/\s+/);

/** Where tools look when these variables are not set. */
export const DEFAULTS: Record<string, string> = {
  XDG_CACHE_HOME: "~/.cache",
  XDG_CONFIG_HOME: "~/.config",
  XDG_DATA_HOME: "~/.local/share",
  XDG_STATE_HOME: "~/.local/state",
  CARGO_HOME: "~/.cargo",
  RUSTUP_HOME: "~/.rustup",
  GRADLE_USER_HOME: "~/.gradle",
  GOPATH: "~/go",
};

export const SYSTEM: string[] = places(`
  /usr /bin /sbin /lib /lib32 /lib64 /libx32 /nix/store /gnu/store /snap
  /sys/devices/system/{cpu,node} /sys/fs/cgroup /sys/kernel/mm
  /etc/{passwd,group,shells,nsswitch.conf,hosts,hostname,host.conf,resolv.conf,gai.conf,services,protocols}
  /etc/{localtime,timezone,locale.alias,*-release,debian_version,ld.so.*,ld-musl-*,alternatives,fonts,terminfo}
  /etc/{mime.types,magic,ca-certificates,crypto-policies,gnutls} /etc/ssl/{certs,cert.pem,openssl.cnf}
  /etc/pki/{ca-trust,java} /etc/pki/tls/{certs,cert.pem,openssl.cnf}
  /etc/{java*,.java,python*,perl,php,R,mono,texmf,ImageMagick*,chromium,chromium.d}
  /etc/maven/{m2.conf,logging,toolchains.xml}`);

export const TEMPORARY: string[] = places("/tmp /var/tmp");

/** Empty and writable, like the home folder. Tools keep their locks here, and people their credentials. */
export const TOOL_HOMES: string[] = places(
  "$XDG_CACHE_HOME $XDG_CONFIG_HOME $XDG_DATA_HOME $XDG_STATE_HOME $CARGO_HOME $GRADLE_USER_HOME",
);

/** These hold many things. Neither they nor a folder around them is ever shown whole, unless the user adds it. */
export const TOO_WIDE: string[] = places(
  `
  /etc /home /root /media /mnt /opt /srv /sys /var/lib $RUNNER_TEMP $TMPDIR
  ~/{.cache,.cargo,.config,.gradle,.m2,.ssh} ~/.local/share`,
);

/** Folders of programs, beside those on PATH. */
export const PROGRAM_FOLDERS: string[] = places(`
  $JAVA_HOME/bin $GOROOT/bin $VIRTUAL_ENV/bin $UV_PROJECT_ENVIRONMENT/bin $CONDA_PREFIX/bin $PYTHONHOME/bin
  $MAVEN_HOME/bin $M2_HOME/bin $GRADLE_HOME/bin $CARGO_HOME/bin`);

/** A folder with one of these was made by an installer: a virtualenv, conda, Go, a JDK or Volta. */
export const INSTALLER_MARKS: string[] = places(
  "pyvenv.cfg conda-meta pkg/tool lib/jvm.cfg jre/lib tools/image",
);

/** What belongs to a `bin` in any other folder, such as Node's, Maven's or Homebrew's. */
export const INSTALLATION_PARTS: string[] = places(`
  lib lib32 lib64 libexec include share boot conf Cellar Homebrew opt etc/{openssl*,ca-certificates}`);

/** Installed tools, downloads, and the folders in which programs search. */
export const CACHES: string[] = places(`
  $RUSTUP_HOME $PYENV_ROOT $NVM_DIR $VOLTA_HOME $ASDF_DIR $ASDF_DATA_DIR $MISE_DATA_DIR $DOTNET_ROOT $ANDROID_HOME
  $RUNNER_TOOL_CACHE /opt/hostedtoolcache ~/.local/lib ~/.local/pipx/{venvs,shared} ~/.virtualenvs
  $XDG_DATA_HOME/{mise,pnpm,gem,virtualenvs} $XDG_DATA_HOME/pipx/{venvs,shared} $XDG_DATA_HOME/uv/{python,tools}
  $XDG_DATA_HOME/hatch/env $XDG_STATE_HOME/mise/trusted-configs $UV_PYTHON_INSTALL_DIR $UV_TOOL_DIR $WORKON_HOME
  $GOPATH/pkg/{mod,sumdb} $GOMODCACHE $CARGO_HOME/{registry,git} ~/.m2/{repository,wrapper}
  $GRADLE_USER_HOME/jdks $GRADLE_USER_HOME/wrapper/dists/*/*/!(*.lck|*.zip) $GRADLE_RO_DEP_CACHE
  $XDG_CACHE_HOME/{pip,pre-commit,pnpm,yarn,node-gyp,ms-playwright,puppeteer,Cypress,deno}
  $XDG_CACHE_HOME/node/corepack $XDG_CACHE_HOME/pypoetry/virtualenvs ~/.yarn/berry/cache ~/.pnpm-store ~/.nuget/packages
  $PIP_CACHE_DIR $PRE_COMMIT_HOME $PNPM_HOME $YARN_CACHE_FOLDER $COREPACK_HOME $PLAYWRIGHT_BROWSERS_PATH
  $POETRY_CACHE_DIR/virtualenvs $POETRY_VIRTUALENVS_PATH $GEM_HOME
  $PYTHONPATH $MYPYPATH $NODE_PATH $CLASSPATH $PERL5LIB $RUBYLIB $GEM_PATH $R_LIBS $R_LIBS_USER
  $LD_LIBRARY_PATH $LD_PRELOAD $LIBRARY_PATH $CPATH $C_INCLUDE_PATH $CPLUS_INCLUDE_PATH $PKG_CONFIG_PATH
  $CMAKE_PREFIX_PATH $LOCALE_ARCHIVE $TZDIR $PIP_FIND_LINKS $UV_FIND_LINKS
  $SSL_CERT_FILE $SSL_CERT_DIR $NIX_SSL_CERT_FILE $NODE_EXTRA_CA_CERTS $REQUESTS_CA_BUNDLE $CURL_CA_BUNDLE
  $GIT_SSL_CAINFO $PIP_CERT $CARGO_HTTP_CAINFO`);

/** Their tools fail where they cannot write, so without overlays they start empty. */
export const WORK_CACHES: string[] = places(`
  $XDG_CACHE_HOME/{go-build,uv,ccache} $GOCACHE $UV_CACHE_DIR $CCACHE_DIR $CARGO_TARGET_DIR $GRADLE_USER_HOME/caches
  ~/.npm/{_cacache,_npx} $npm_config_cache $NPM_CONFIG_CACHE`);

/** Where a resolver's downloads go, on a machine that has had none yet. */
export const DOWNLOADS: string[] = places(`
  $GOPATH/pkg/mod $GOMODCACHE $CARGO_HOME/registry $CARGO_HOME/git ~/.npm/_cacache $npm_config_cache $NPM_CONFIG_CACHE
  $XDG_CACHE_HOME/yarn ~/.yarn/berry/cache $YARN_CACHE_FOLDER`);

/** Shown without their secrets. */
export const SETTINGS: string[] = places(`
  /etc/{gitconfig,npmrc,pip.conf} /etc/maven/settings.xml /usr/share/*maven*/conf/settings.xml
  /usr/etc/npmrc /usr/local/etc/npmrc
  ~/{.gitconfig,.npmrc,.yarnrc,.yarnrc.yml,.condarc,.tool-versions} ~/.pip/pip.conf ~/.bundle/config
  ~/.m2/{settings,toolchains}.xml $CARGO_HOME/{config,config.toml} $GRADLE_USER_HOME/gradle.properties
  $XDG_CONFIG_HOME/git/{config,ignore} $XDG_CONFIG_HOME/go/env $XDG_CONFIG_HOME/pip/pip.conf $XDG_CONFIG_HOME/uv/uv.toml
  $XDG_CONFIG_HOME/pnpm/rc $XDG_CONFIG_HOME/{mise,pypoetry}/config.toml
  $GIT_CONFIG_GLOBAL $NPM_CONFIG_USERCONFIG $npm_config_userconfig $PIP_CONFIG_FILE $GOENV`);

/** Settings that may lie in an installation or a linked project, and are shown without their secrets too. */
export const INNER_SETTINGS: string[] = places(
  "{.env,.env.*,.npmrc,.condarc,pip.conf} conf/settings.xml .git/config",
);

/** What tools look for in the folders above a project. */
export const INHERITED: string[] = places(
  "{node_modules,.python-version,.tool-versions,rust-toolchain,rust-toolchain.toml}",
);
