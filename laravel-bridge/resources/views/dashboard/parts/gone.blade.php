<div class="notice advice" id="gone">
    <svg class="icon" aria-hidden="true"><use href="#icon-advice"/></svg>
    <div>
        <b>What this link was about is no longer found.</b>
        If it raised an alert, <a href="{{ $address->to('alerts', ['incident' => $address->get('incident')]) }}">Alerts</a> says how that ended.
    </div>
</div>
