<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Routes;

use Illuminate\Support\Facades\Http;
use Illuminate\Support\Str;
use RuntimeException;
use SensitiveParameter;
use Throwable;

/** Posts JSON to a URL. The URL is a secret, so no message or exception may carry it. */
final readonly class Webhook
{
    private const TIMEOUT_SECONDS = 10;

    /**
     * @param string $setting Where the URL was given.
     * @param array<array-key, mixed> $headers
     */
    public function __construct(
        #[SensitiveParameter]
        private string $url,
        private string $setting,
        #[SensitiveParameter]
        private array $headers = [],
    ) {}

    public function problem(): ?string
    {
        return preg_match('~^https?://[^\s/]+\S*$~iD', $this->url) === 1
            ? null
            : "{$this->setting} must be a whole URL that begins with https:// or http://.";
    }

    /** @param array<string, mixed> $body */
    public function post(array $body): void
    {
        $problem = $this->problem();
        if ($problem !== null) {
            throw new RouteDown($problem);
        }
        try {
            $response = Http::timeout(self::TIMEOUT_SECONDS)
                ->withHeaders($this->headers)
                ->withoutRedirecting()
                ->post($this->url, $body);
        } catch (Throwable $error) {
            // Not chained: the client's own message quotes the URL.
            throw new RouteDown('The webhook could not be reached' . self::reason($error->getMessage()) . '.');
        }
        if ($response->successful()) {
            return;
        }

        // Slack names its complaint in one word, such as no_service. A longer body might quote the URL.
        $word = $response->body();
        $isSafe = preg_match('/^[a-z_]{1,40}$/D', $word) === 1 && !str_contains($this->url, $word);
        $complaint = "The webhook answered {$response->status()}" . ($isSafe ? " ({$word})." : '.');
        $wait = $response->header('Retry-After');

        throw $response->status() === 429
            ? new RouteDown($complaint, max(0, is_numeric($wait) ? (int) $wait : (int) strtotime($wait) - time()))
            : new RuntimeException($complaint);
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
}
