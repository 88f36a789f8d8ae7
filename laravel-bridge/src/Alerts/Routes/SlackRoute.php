<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Routes;

use Illuminate\Support\Facades\Http;
use Illuminate\Support\Str;
use QueenMonitor\Alerts\Alert;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Text\PlainText;
use RuntimeException;
use Throwable;

/** Posts to a Slack-compatible webhook. Its URL is a secret, so no message or exception may carry it. */
final readonly class SlackRoute implements Route
{
    private const TIMEOUT_SECONDS = 10;
    private const MAX_CHARACTERS = 3500;

    public function __construct(
        private Settings $settings,
    ) {}

    public function name(): string
    {
        return 'slack';
    }

    public function isConfigured(): bool
    {
        return $this->url() !== '';
    }

    public function problem(): ?string
    {
        return preg_match('~^https?://[^\s/]+\S*$~iD', $this->url()) === 1
            ? null
            : 'QUEEN_NOTIFY_SLACK_WEBHOOK must be a whole URL that begins with https:// or http://.';
    }

    public function send(Alert $alert): void
    {
        $problem = $this->problem();
        if ($problem !== null) {
            throw new RuntimeException($problem);
        }

        try {
            $response = Http::timeout(self::TIMEOUT_SECONDS)
                ->withoutRedirecting()
                ->post($this->url(), [
                    'text' => self::escape(Headline::of($alert) . "\n" . PlainText::lines($alert->detail)),
                    'mrkdwn' => false,
                    'unfurl_links' => false,
                    'unfurl_media' => false,
                ]);
        } catch (Throwable $error) {
            // Not chained: the client's own message quotes the URL.
            throw new RuntimeException('The webhook could not be reached' . self::reason($error->getMessage()) . '.');
        }

        if (!$response->successful()) {
            // Slack names its complaint in one word, such as no_service. A longer body might quote the URL.
            $word = $response->body();
            $isSafe = preg_match('/^[a-z_]{1,40}$/D', $word) === 1 && !str_contains($this->url(), $word);

            throw new RuntimeException("The webhook answered {$response->status()}" . ($isSafe ? " ({$word})." : '.'));
        }
    }

    private function url(): string
    {
        return trim($this->settings->string('notifications.slack_webhook') ?? '');
    }

    private static function reason(string $message): string
    {
        return match (true) {
            Str::contains($message, 'timed out', true) => ': it timed out',
            Str::contains($message, ['resolve', 'getaddrinfo'], true) => ': its host name is unknown',
            Str::contains($message, ['refused', 'failed to connect'], true) => ': the connection was refused',
            Str::contains($message, ['certificate', 'SSL'], true) => ': TLS failed',
            default => '',
        };
    }

    private static function escape(string $text): string
    {
        // Slack needs angle brackets for a mention; some compatible servers take a bare @channel.
        $text = (string) preg_replace('/@(?=(channel|here|everyone|all)\b)/i', "@\u{200B}", $text);

        return strtr(Str::limit($text, self::MAX_CHARACTERS), ['&' => '&amp;', '<' => '&lt;', '>' => '&gt;']);
    }
}
