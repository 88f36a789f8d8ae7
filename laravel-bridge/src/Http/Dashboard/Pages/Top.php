<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use Illuminate\Http\Response;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Native\Period;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Sources\Past\Tops;
use QueenMonitor\Wording\TopWords;
use Symfony\Component\HttpFoundation\Response as AnyResponse;

/** Which tenants, or values of another kind of tag, take the workers' time. */
final class Top
{
    #[Page('top', tab: 'Top', under: 'jobs', hasWindow: true)]
    public function __invoke(PageContext $context, Tops $tops): AnyResponse
    {
        return $context->attempt('top', static function (Reports $reports) use ($context, $tops): array {
            $top = $tops->of($reports, $context->address->get(...), $context->period());

            return [['top' => $top, 'taken' => $top], $top->jsonSerialize()];
        });
    }

    /** No window stands in for a range that is refused, since the file could not say so. */
    #[Page('top/export')]
    public function export(PageContext $context, Tops $tops): AnyResponse
    {
        [$address, $reports] = [$context->address, $context->reports->native];
        try {
            $period = Period::typed($reports, $address->get('since'), $address->get('until')) ?? Period::last(
                $address->window(),
            );
            $top = $tops->of($reports, $address->get(...), $period);
        } catch (Unavailable $fault) {
            return $context->showFault('top', $fault);
        }

        return new Response(TopWords::csv($top), headers: [
            'Content-Type' => 'text/csv; charset=utf-8',
            'Content-Disposition' => 'attachment; filename="queen-top.csv"',
            'Cache-Control' => 'no-store',
        ]);
    }
}
