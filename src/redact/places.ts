import { isAboutSecret, isKeyStub, isPlaceholder, MASK } from "./mask.ts";

/** The first group is what leads up to the secret, and the second is the secret if `isSecret` agrees. */
type Place = [pattern: RegExp, isSecret?: (value: string) => boolean];

const looksEncoded = (value: string): boolean => /[\d=]|[a-z][A-Z]{2}/.test(value);
const isPassword = (value: string): boolean => !value.startsWith("-") && !isAboutSecret(value);
const isPort = (value: string): boolean => /^\d{1,5}(?:\W*$|\/)|^(?:port|undefined|null|NaN)\b/i.test(value);

/** An option's value: all of a quoted one, without its quotes, or else one word. */
const ARGUMENT = /(?<=")[^"\r\n]+|(?<=')[^'\r\n]+|[^\s"']+/;

const PLACES: Place[] = [
  [
    /(hooks\.slack\.com\\?\/(?:services|workflows|triggers)\\?\/|discord(?:app)?\.com\/api\/webhooks\/|\.webhook\.office\.com\/webhookb2\/|api\.telegram\.org\/bot)([\w/\\<>@:-]{12,})/g,
  ],
  [
    /(authorization\\?["'\]]{0,2}[ \t]{0,4}(?:[:=,]|=>)[ \t]{0,4}\[?\\?["'`]?(?:bearer|basic|token|apikey|bot|negotiate)[ \t]{1,4})([\w.~+/=:-]{6,})/gi,
  ],
  [/(authorization["']?: ["']?)([\w.~+/=-]{20,})/gi, (value) => /\d/.test(value)],
  [/\b((?:[Bb]earer|Basic) )([\w.~+/=-]{16,}|[\w.~+/=-]{8,}$)/gm, looksEncoded],
  [/(\b(?:set-)?cookie["']?: ["']?[\w.-]{1,64}=)([^\r\n"']{8,})/gi],
  // `<` is where a normalised message had the host.
  [/(:\/\/[^\s:/"'`]{0,256}:)([^\s/"'`]{1,2048})(?=@[\w[<${])/g],
  [/(:\/\/[\w.-]{1,64}:)([\w+=/]{8,256})(?=@[\w<][\w.-]*[.:/>])/g, (value) => !isPort(value)],
  // A long line may have been cut before the `@`.
  [/((?<!docker|file):\/\/[\w.%-]{0,64}:)([^\s/"'`@\\]{6,2048})$/gm, (value) => !isPort(value)],
  [
    /(https?:\/\/(?=[\w-]*$)|:\/\/\w{1,64}:|authorization["']?: ["']?|curl [^\r\n]{0,200}?-u )([\w+/-]{8,256})$/gim,
    isKeyStub,
  ],
  [/(https?:\/\/)([\w-]{20,256})(?=(?::[^\s/@]{0,64})?@[\w<])/g, looksEncoded],
  [/([?&](?:sig|signature|X-Amz-Signature|X-Goog-Signature)=)([\w%+/=-]{8,})/gi],
  [/([?&]key=)([\w%-]{20,})/g, looksEncoded],
  [
    /(\bcurl(?:\.exe)? [^\r\n]{0,400}?(?<= )(?:-[A-Za-z]{0,6}[uU] ?|--(?:proxy-)?user[ =])["']?[\w.@${}-]{0,100}:)([^\s"']+)/g,
  ],
  [/(\bcurl [^\r\n]{0,400}?(?<= )(?:-u ?|--user[ =])["']?)([\w-]{20,})(?=:)/g, looksEncoded],
  [option(/\b(?:mysql|mariadb)\w{0,8} [^\r\n]{0,200}?(?<= )-p/)],
  [
    option(
      /(?:\bsshpass|\b(?:docker|podman|buildah|skopeo|az|oc|cf|registry) login|\btwine upload) [^\r\n]{0,200}?(?<= )-p /,
    ),
    isPassword,
  ],
  [
    option(/\bredis-cli [^\r\n]{0,200}?(?<= )-a |(?<= )-(?:store|key)pass |(?<= )-pass(?:in|out)? pass:/),
    isPassword,
  ],
  [
    option(
      /\b(?:config|configure) set \S{0,200}(?:_authToken|_auth|password|secret_access_key|session_token) /,
    ),
    isPassword,
  ],
  [/(\blogin \S{1,100} password )(\S+)/g, isPassword],
  [/((?<![P:])<(?:password|passphrase|secret|token|apiKey)>)([^<\s]{4,512})(?=<\/|$)/gim, isPassword],
  // A container registry's login, and a kubeconfig's key.
  [/("auth\\?": ?\\?"|client-key-data: )([\w+/=]{8,})/g, looksEncoded],
  [
    /((?:name|key)["']?[:=] ?["']\w{0,60}(?:password|secret|token|_key)["'],? ?["']?value["']?[:=] ?["'])([^"'\r\n]{6,})/gi,
    isPassword,
  ],
];

/** Hides what is a credential by its place in a header, a URL, a command line or a settings file. */
export function maskPlaces(text: string): string {
  let masked = text;
  for (const [pattern, isSecret = () => true] of PLACES) {
    masked = masked.replace(pattern, (whole, before: string, value: string) =>
      !isPlaceholder(value) && isSecret(value) ? before + MASK : whole,
    );
  }
  return masked;
}

function option(leadIn: RegExp): RegExp {
  return new RegExp(`((?:${leadIn.source})["']?)(${ARGUMENT.source})`, "g");
}
