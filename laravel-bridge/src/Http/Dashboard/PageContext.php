<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

use Closure;
use Illuminate\Contracts\View\Factory;
use Illuminate\Contracts\View\View;
use Illuminate\Http\JsonResponse;
use Illuminate\Http\RedirectResponse;
use Illuminate\Http\Request;
use Illuminate\Http\Response;
use QueenMonitor\Http\Middleware\AuthorizeChanges;
use QueenMonitor\Native\Period;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Text\Mask;
use QueenMonitor\Wording\SightNotices;
use Symfony\Component\HttpFoundation\Response as AnyResponse;

/** What every page starts from, and the frame that it is shown in. Made anew for each request. */
final class PageContext
{
    private const HEADERS = ['Cache-Control' => 'no-store'];

    private ?Period $period = null;
    private ?string $rangeFault = null;

    public function __construct(
        public readonly Address $address,
        public readonly PageReports $reports,
        public readonly Settings $settings,
        private readonly Request $request,
        private readonly Factory $views,
        private readonly AuthorizeChanges $changes,
        private readonly Form $form,
    ) {}

    /**
     * @param array<string, mixed> $data For the view.
     * @param array<string, mixed> $json The same for a script. Its names are public.
     * @param ?int $status The JSON's status. Unless given, it is 503 while the store is down.
     */
    public function show(string $page, array $data, array $json, ?int $status = null): AnyResponse
    {
        $period = $this->address->hasWindow() ? $this->period() : Period::last($this->address->window());
        $sight = $this->reports->sight($period->window);
        $frame = [
            'address' => $this->address,
            'period' => $period,
            'when' => $period->range === null ? 'the last ' . Address::WINDOWS[$period->window] : 'the chosen range',
            'rangeFault' => $this->rangeFault,
            'freshness' => Freshness::of($this->reports),
            'fleet' => $this->reports->fleet(),
            'outage' => $this->reports->outage(),
            'sight' => $sight,
            'isWhole' => SightNotices::of($sight) === [],
            'warnings' => $this->reports->native->warnings(),
            'readAt' => $this->reports->oldestReadAt(),
            'isCounting' => $this->settings->bool('counting'),
            'mayManage' => $this->mayManage(),
            'flash' => $this->form->lastResult(),
        ];
        if ($this->request->wantsJson() && $this->address->hasUnknownWindow()) {
            return self::json(422, [
                'message' => 'The window must be one of ' . implode(', ', array_keys(Address::WINDOWS)) . '.',
            ]);
        }
        if ($this->request->wantsJson() && $this->rangeFault !== null) {
            return self::json(422, ['message' => $this->rangeFault]);
        }
        if ($this->request->wantsJson()) {
            return self::json($status ?? ($frame['outage'] === null ? 200 : 503), [
                ...($frame['outage'] === null || $status !== null ? [] : ['message' => $frame['outage']->getMessage()]),
                ...$json,
                'freshness' => $frame['freshness'],
                'warnings' => [
                    ...((array) ($json['warnings'] ?? [])),
                    ...$frame['warnings'],
                    ...SightNotices::of($sight),
                ],
                'read_at' => $frame['readAt'],
            ]);
        }

        // Also 200 in an outage: a proxy would put its own error page in place of the one that names the cause.
        $view = $this->views->make("queen-monitor::dashboard.{$page}", $data + $frame);

        return new Response(Mask::html($view->render()), headers: self::HEADERS);
    }

    /**
     * A page that reads from the application's own servers, and has forms. What it cannot read is its `fault`.
     *
     * @param Closure(Reports): array{array<string, mixed>, array<string, mixed>} $read Gives the view's data and the JSON.
     * @param array<string, mixed> $always For the view, also after a fault.
     */
    public function attempt(string $page, Closure $read, array $always = []): AnyResponse
    {
        try {
            [$data, $json] = $read($this->reports->native);

            return $this->show($page, [...$always, ...$data, 'fault' => null], $json, 200);
        } catch (Unavailable $fault) {
            return $this->showFault($page, $fault, $always);
        }
    }

    /**
     * A page that is one table.
     *
     * @param string $name That of its route.
     * @param Closure(Reports): array{Table, array<string, mixed>} $read Gives the table and the JSON.
     */
    public function list(string $name, string $title, Closure $read): AnyResponse
    {
        $forTheView = static function (Reports $reports) use ($read): array {
            [$table, $json] = $read($reports);

            return [['table' => $table], $json];
        };

        return $this->attempt('list', $forTheView, ['title' => $title, 'section' => $name]);
    }

    /** @param array<string, mixed> $data */
    public function part(string $name, array $data): View
    {
        return $this->views->make("queen-monitor::dashboard.parts.{$name}", $data);
    }

    /** @param array<string, mixed> $data For the view, beside the `fault`. */
    public function showFault(string $page, Unavailable $fault, array $data = []): AnyResponse
    {
        $status = $fault->kind === 'invalid' ? 422 : 503;

        return $this->show($page, ['fault' => $fault, ...$data], ['message' => $fault->getMessage()], $status);
    }

    /** The window stands in for a range that is refused, and the page says so. */
    public function period(): Period
    {
        try {
            $this->period ??= Period::typed(
                $this->reports->native,
                $this->address->get('since'),
                $this->address->get('until'),
            );
        } catch (Unavailable $refusal) {
            $this->rangeFault = $refusal->kind === 'invalid' ? $refusal->getMessage() : null;
        }

        return $this->period ??= Period::last($this->address->window());
    }

    public function mayManage(): bool
    {
        return $this->changes->allows();
    }

    /** Whether the visitor has just sent a form, whose result a cached report would not show. */
    public function followsChange(): bool
    {
        return $this->form->lastResult() !== null;
    }

    /** For an address that lacks the parameter which says what to show. */
    public function lacks(string $parameter): AnyResponse
    {
        return (
            $this->request->wantsJson()
                ? self::json(422, ['message' => "The query needs `{$parameter}`."])
                : new RedirectResponse($this->address->up())
        );
    }

    /** @param array<string, mixed> $body */
    public static function json(int $status, array $body): JsonResponse
    {
        return new JsonResponse(Mask::json($body), $status, self::HEADERS, json: true);
    }
}
