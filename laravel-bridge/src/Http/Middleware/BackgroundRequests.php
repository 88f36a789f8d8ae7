<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Middleware;

use Closure;
use Illuminate\Http\Request;
use Symfony\Component\HttpFoundation\Response;

/** Laravel takes any GET without this header for a visit, and the application's `back()` would then lead to it. */
final class BackgroundRequests
{
    /** @param Closure(Request): Response $next */
    public function handle(Request $request, Closure $next): Response
    {
        if ($request->wantsJson() || $request->routeIs('queen-monitor.dashboard.asset')) {
            $request->headers->set('X-Requested-With', 'XMLHttpRequest');
        }

        return $next($request);
    }
}
