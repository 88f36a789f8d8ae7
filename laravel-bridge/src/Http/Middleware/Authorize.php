<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Middleware;

use Closure;
use Illuminate\Contracts\Auth\Access\Gate;
use Illuminate\Contracts\Foundation\Application;
use Illuminate\Http\Request;
use QueenMonitor\Settings\Access;
use QueenMonitor\Settings\OfficialClient;
use Symfony\Component\HttpFoundation\Response;

/** Open in `local`, unless the official client's dashboard is not. Otherwise the Gate decides, and an undefined one refuses. */
final class Authorize
{
    public function __construct(
        private readonly Application $app,
        private readonly OfficialClient $official,
    ) {}

    /** @param Closure(Request): Response $next */
    public function handle(Request $request, Closure $next): Response
    {
        if (!$this->isOpenLocally(Access::VIEW_GATE)) {
            $this->app->make(Gate::class)->authorize(Access::VIEW_GATE);
        }

        return $next($request);
    }

    public function isOpenLocally(string $ability): bool
    {
        return (
            $this->app->environment() === 'local'
            && $this->official->allowsLocal($this->app->make(Gate::class)->has($ability))
        );
    }
}
