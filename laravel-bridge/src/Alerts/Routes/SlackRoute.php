<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Routes;

use Illuminate\Support\Str;
use QueenMonitor\Alerts\Alert;
use QueenMonitor\Text\PlainText;

/** Posts to a Slack-compatible webhook. */
final readonly class SlackRoute implements Route
{
    private const MAX_CHARACTERS = 3500;

    public function __construct(
        private Webhook $webhook,
    ) {}

    public function problem(): ?string
    {
        return $this->webhook->problem();
    }

    public function send(Alert $alert): void
    {
        $text = Str::limit(Headline::of($alert) . "\n" . PlainText::lines($alert->detail), self::MAX_CHARACTERS);

        $this->webhook->post([
            'text' => self::escape($text . ($alert->url === null ? '' : "\n{$alert->url}")),
            'mrkdwn' => false,
            'unfurl_links' => false,
            'unfurl_media' => false,
        ]);
    }

    /** Slack needs angle brackets for a mention; some compatible servers take a bare `@channel`. */
    private static function escape(string $text): string
    {
        $text = (string) preg_replace('/@(?=(channel|here|everyone|all)\b)/i', "@\u{200B}", $text);

        return strtr($text, ['&' => '&amp;', '<' => '&lt;', '>' => '&gt;']);
    }
}
