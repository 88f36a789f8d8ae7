<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Http;

use Closure;
use Illuminate\Contracts\Auth\Access\Gate;
use Illuminate\Contracts\Foundation\Application;
use Illuminate\Http\Request;
use Symfony\Component\HttpFoundation\Response;

/** Open in `local`; elsewhere the Gate decides, and a Gate that is not defined refuses. */
final class Authorize
{
    public const ABILITY = 'viewQueenDashboard';

    public function __construct(
        private readonly Application $app,
    ) {}

    /** @param Closure(Request): Response $next */
    public function handle(Request $request, Closure $next): Response
    {
        if ($this->app->environment() !== 'local') {
            $this->app->make(Gate::class)->authorize(self::ABILITY);
        }

        return $next($request);
    }
}
