<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Http;

use Closure;
use Illuminate\Contracts\Auth\Access\Gate;
use Illuminate\Http\Request;
use Symfony\Component\HttpFoundation\Response;

/** Guards every action, and a job's arguments. Being let in to view never suffices. */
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
