<?php

declare(strict_types=1);

namespace QueenMonitor\Metrics;

use Illuminate\Http\Request;
use Illuminate\Http\Response;
use QueenMonitor\Native\FaultLog;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Queues\QueueReport;
use QueenMonitor\Settings\Settings;

/** Answers a scrape. The token is the only guard: the route has no session and no Gate. */
final class MetricsController
{
    public const MIN_TOKEN_LENGTH = 32;

    /** Prometheus and the agents that imitate it send this with every scrape. */
    private const TIMEOUT_HEADER = 'X-Prometheus-Scrape-Timeout-Seconds';

    public function __construct(
        private readonly FaultLog $faults,
    ) {}

    public function __invoke(Request $request, Settings $settings, MetricsPage $page, Reports $reports): Response
    {
        if (!$settings->bool('metrics.enabled')) {
            return self::plain(404, 'Not found.');
        }
        $token = (string) $settings->string('metrics.token');
        if (strlen($token) < self::MIN_TOKEN_LENGTH) {
            $this->faults->report(
                'The metrics route stays shut until QUEEN_METRICS_TOKEN has at least 32 characters. '
                . '`openssl rand -hex 32` makes one.',
            );

            return self::plain(404, 'Not found.');
        }
        // Digests, because hash_equals() gives away a difference in length.
        if (!hash_equals(hash('sha256', $token), hash('sha256', self::bearerToken($request)))) {
            return self::plain(401, 'Send QUEEN_METRICS_TOKEN as a bearer token.')
                ->header('WWW-Authenticate', 'Bearer');
        }

        try {
            $text = $page->render($reports, $request->headers->has(self::TIMEOUT_HEADER), self::probeSeconds($request));
        } catch (Unavailable $fault) {
            $this->faults->report($fault);

            return self::plain(503, $fault->getMessage());
        }
        foreach ($reports->warnings() as $warning) {
            $this->faults->report($warning);
        }

        return self::response(200, $text, 'text/plain; version=0.0.4; charset=utf-8');
    }

    /** Laravel's own method cuts a token at its first comma. */
    private static function bearerToken(Request $request): string
    {
        [$scheme, $token] = explode(' ', (string) $request->headers->get('Authorization'), 2) + ['', ''];

        return strcasecmp($scheme, 'Bearer') === 0 ? trim($token) : '';
    }

    private static function probeSeconds(Request $request): float
    {
        $timeout = (float) $request->headers->get(self::TIMEOUT_HEADER);

        return $timeout > 0 ? min($timeout / 2, 30.0) : QueueReport::BUDGET_SECONDS;
    }

    private static function plain(int $status, string $message): Response
    {
        return self::response($status, "{$message}\n", 'text/plain; charset=utf-8');
    }

    private static function response(int $status, string $body, string $type): Response
    {
        return new Response($body, $status, [
            'Content-Type' => $type,
            'Cache-Control' => 'no-store',
            'X-Content-Type-Options' => 'nosniff',
        ]);
    }
}
