<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Middleware;

use Closure;
use Illuminate\Contracts\Config\Repository;
use Illuminate\Contracts\View\Factory;
use Illuminate\Database\Connection as Database;
use Illuminate\Http\JsonResponse;
use Illuminate\Http\Request;
use Illuminate\Http\Response;
use Illuminate\Redis\Connections\Connection as Redis;
use Illuminate\Session\Store;
use Illuminate\Support\Collection;
use QueenMonitor\Native\FaultLog;
use QueenMonitor\Servers\BoundedDatabase;
use QueenMonitor\Servers\BoundedRedis;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Text\Mask;
use Symfony\Component\HttpFoundation\Response as AnyResponse;

/**
 * Says so when sessions cannot be used, as when they share a server with the queues and it is down.
 *
 * The Gate has not been asked then, so the answer is for anyone: it holds no figure and no address.
 */
final class SessionOutage
{
    private const CURE =
        'Queues and their monitor often share that server, so check it first; the application\'s log has the error. '
            . '`php artisan queen:status` needs no session.';

    /** The dashboard's own style sheet needs a session too. */
    private const STYLE =
        ':root{color-scheme:light dark;font:16px/1.5 system-ui,sans-serif}'
            . 'main{max-width:40em;margin:15vh auto;padding:0 1em}h1{font-size:1.4em}';

    private const RETRY_SECONDS = '10';

    public function __construct(
        private readonly Repository $config,
        private readonly BoundedRedis $redis,
        private readonly BoundedDatabase $database,
        private readonly FaultLog $faults,
        private readonly Factory $views,
    ) {}

    /** @param Closure(Request): AnyResponse $next */
    public function handle(Request $request, Closure $next): AnyResponse
    {
        $driver = Settings::typed($this->config->get('session.driver'));
        if (!$this->serverAnswers($driver)) {
            return $this->explain($request, $driver);
        }
        $response = $next($request);

        return self::failedInSession($response) ? $this->explain($request, $driver) : $response;
    }

    /** Laravel's own connection would wait a minute for a server that hangs. */
    private function serverAnswers(string $driver): bool
    {
        $name = Settings::typed($this->config->get('session.connection'));
        try {
            match ($driver) {
                'redis' => $this->redis->use(
                    $name ?: 'default',
                    static fn(Redis $redis): mixed => $redis->command('get', ['queen-monitor:none']),
                ),
                'database' => $this->database->use($name, static fn(Database $database): array => $database->select(
                    'select 1',
                )),
                default => null,
            };

            return true;
        } catch (Unanswered $fault) {
            $this->faults->report("The dashboard cannot read sessions. {$fault->getMessage()}");

            return $fault->isForbidden;
        }
    }

    /** A server that answers may still refuse to read or to save, as a full Redis does. */
    private static function failedInSession(AnyResponse $response): bool
    {
        $fault = $response instanceof Response || $response instanceof JsonResponse ? $response->exception : null;

        return Collection::make($fault?->getTrace() ?? [])->contains('class', Store::class);
    }

    private function explain(Request $request, string $driver): AnyResponse
    {
        $cause = Mask::setting(
            "The application's sessions (SESSION_DRIVER={$driver}) cannot be used, so the dashboard cannot tell who you are.",
        );
        $headers = ['Cache-Control' => 'no-store', 'Retry-After' => self::RETRY_SECONDS];
        if ($request->wantsJson()) {
            return new JsonResponse(['message' => $cause, 'cure' => self::CURE], 503, $headers);
        }

        $page = $this->views->make('queen-monitor::dashboard.session-outage', [
            'cause' => $cause,
            'cure' => self::CURE,
            'style' => self::STYLE,
        ]);
        $styleHash = base64_encode(hash('sha256', self::STYLE, binary: true));

        return new Response($page->render(), 503, [
            ...$headers,
            ...($request->isMethod('GET') ? ['Refresh' => self::RETRY_SECONDS] : []),
            'Content-Security-Policy' => "default-src 'none'; style-src 'sha256-{$styleHash}'",
        ]);
    }
}
