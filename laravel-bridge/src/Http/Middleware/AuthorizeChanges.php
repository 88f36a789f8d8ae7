<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Middleware;

use Closure;
use Illuminate\Contracts\Auth\Access\Gate;
use Illuminate\Http\Request;
use QueenMonitor\Settings\Access;
use Symfony\Component\HttpFoundation\Response;

/** Guards a job's arguments, and every change but those to the monitored tags, which whoever may view can make. */
final readonly class AuthorizeChanges
{
    public function __construct(
        private Authorize $viewing,
        private Gate $gate,
    ) {}

    /** @param Closure(Request): Response $next */
    public function handle(Request $request, Closure $next): Response
    {
        if (!$this->viewing->isOpenLocally(Access::MANAGE_GATE)) {
            $this->gate->authorize(Access::MANAGE_GATE);
        }

        return $next($request);
    }

    public function allows(): bool
    {
        return $this->viewing->isOpenLocally(Access::MANAGE_GATE) || $this->gate->allows(Access::MANAGE_GATE);
    }
}
