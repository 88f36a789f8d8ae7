<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Http;

use Closure;
use Illuminate\Contracts\Auth\Access\Gate;
use Illuminate\Http\Request;
use Symfony\Component\HttpFoundation\Response;

/** Guards a job's arguments, and every change but those to the monitored tags, which whoever may view can make. */
final readonly class AuthorizeChanges
{
    public const ABILITY = 'manageQueenDashboard';

    public function __construct(
        private Authorize $viewing,
        private Gate $gate,
    ) {}

    /** @param Closure(Request): Response $next */
    public function handle(Request $request, Closure $next): Response
    {
        if (!$this->viewing->isOpenLocally(self::ABILITY)) {
            $this->gate->authorize(self::ABILITY);
        }

        return $next($request);
    }

    public function allows(): bool
    {
        return $this->viewing->isOpenLocally(self::ABILITY) || $this->gate->allows(self::ABILITY);
    }
}
