<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Metrics;

use Illuminate\Http\Request;
use QueenMonitor\Native\FaultLog;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use Symfony\Component\HttpFoundation\Response;

/** Answers a scrape. */
final class MetricsController
{
    /** Half of Prometheus's default scrape timeout. */
    private const BUDGET_SECONDS = 5.0;

    /** Prometheus and the agents that imitate it send this with every scrape. */
    private const TIMEOUT_HEADER = 'X-Prometheus-Scrape-Timeout-Seconds';

    public function __construct(
        private readonly FaultLog $faults,
    ) {}

    public function __invoke(Request $request, TokenGuard $guard, MetricsPage $page, Reports $reports): Response
    {
        $refusal = $guard->refusal($request);
        if ($refusal !== null) {
            return $refusal;
        }

        try {
            $text = $page->render($reports, $request->headers->has(self::TIMEOUT_HEADER), self::probeSeconds($request));
        } catch (Unavailable $fault) {
            $this->faults->report($fault);

            return self::response(503, "{$fault->getMessage()}\n", 'text/plain; charset=utf-8');
        }
        foreach ($reports->warnings() as $warning) {
            $this->faults->report($warning);
        }

        return self::response(200, $text, 'text/plain; version=0.0.4; charset=utf-8');
    }

    private static function probeSeconds(Request $request): float
    {
        $timeout = (float) $request->headers->get(self::TIMEOUT_HEADER);

        return $timeout > 0 ? min($timeout / 2, 30.0) : self::BUDGET_SECONDS;
    }

    private static function response(int $status, string $body, string $type): Response
    {
        return new Response($body, $status, ['Content-Type' => $type, ...TokenGuard::HEADERS]);
    }
}
