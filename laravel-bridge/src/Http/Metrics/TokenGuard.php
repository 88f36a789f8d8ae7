<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Metrics;

use Illuminate\Http\JsonResponse;
use Illuminate\Http\Request;
use Illuminate\Http\Response;
use QueenMonitor\Native\FaultLog;
use QueenMonitor\Settings\Access;
use QueenMonitor\Settings\Settings;
use Symfony\Component\HttpFoundation\Response as AnyResponse;

/** The only guard of the metrics and the health URL, which have no session and no Gate. */
final readonly class TokenGuard
{
    public const HEADERS = ['Cache-Control' => 'no-store', 'X-Content-Type-Options' => 'nosniff'];

    public function __construct(
        private Settings $settings,
        private FaultLog $faults,
    ) {}

    /** Null if the request may pass. */
    public function refusal(Request $request): ?AnyResponse
    {
        if (!$this->settings->bool('metrics.enabled')) {
            return self::refuse($request, 404, 'Not found.');
        }
        $token = (string) $this->settings->string('metrics.token');
        if (strlen($token) < Access::MIN_TOKEN_LENGTH) {
            $this->faults->report(
                'The metrics and the health URL stay shut until QUEEN_METRICS_TOKEN has at least 32 characters. '
                . '`openssl rand -hex 32` makes one.',
            );

            return self::refuse($request, 404, 'Not found.');
        }

        // Digests, because hash_equals() gives away a difference in length.
        return hash_equals(hash('sha256', $token), hash('sha256', self::bearerToken($request)))
            ? null
            : self::refuse($request, 401, 'Send QUEEN_METRICS_TOKEN as a bearer token.');
    }

    /** Laravel's own method cuts a token at its first comma. */
    private static function bearerToken(Request $request): string
    {
        [$scheme, $token] = explode(' ', (string) $request->headers->get('Authorization'), 2) + ['', ''];

        return strcasecmp($scheme, 'Bearer') === 0 ? trim($token) : '';
    }

    private static function refuse(Request $request, int $status, string $message): AnyResponse
    {
        $headers = [...self::HEADERS, ...($status === 401 ? ['WWW-Authenticate' => 'Bearer'] : [])];

        return (
            $request->wantsJson()
                ? new JsonResponse(['message' => $message], $status, $headers)
                : new Response("{$message}\n", $status, [...$headers, 'Content-Type' => 'text/plain; charset=utf-8'])
        );
    }
}
