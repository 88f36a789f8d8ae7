<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use QueenMonitor\Alerts\Judge;
use QueenMonitor\Http\Dashboard\Address;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Http\Dashboard\Paging;
use QueenMonitor\Http\Dashboard\QueueTimes;
use QueenMonitor\Http\Dashboard\Search;
use QueenMonitor\Native\Answers\JudgedQueue;
use QueenMonitor\Native\Answers\Judgement;
use Symfony\Component\HttpFoundation\Response;

/** Every queue, with its state. */
final class Queues
{
    #[Page(
        'queues',
        menu: 'Queues',
        icon: 'M3 5h9M3 10h9M3 15h9M14.5 7.5 17 10l-2.5 2.5',
        tab: 'Queues',
        hasWindow: true,
    )]
    public function __invoke(PageContext $context, Judge $judge, QueueTimes $times): Response
    {
        $judgement = $judge->current($context->reports->native);
        $paging = self::sought($judgement, $context->address);
        $search = (new Search($context->address->get('search')))->text;

        $charts = $times->of($context, null, $judgement->queues);

        return $context->show(
            'queues',
            [
                'judgement' => $judgement,
                'paging' => $paging,
                'search' => $search,
                'charts' => $charts,
                'taken' => $charts?->report,
            ],
            [...$paging->json('queues'), 'over_time' => $charts?->report],
        );
    }

    public static function sought(Judgement $judgement, Address $address): Paging
    {
        $search = new Search($address->get('search'));
        $isSought = static fn(JudgedQueue $queue): bool => $search->isIn(
            "{$queue->connection}:{$queue->queue}",
            $queue->label,
        );

        return new Paging(array_filter($judgement->queues, $isSought), 25, $address);
    }
}
