package notify

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	webpush "github.com/SherClockHolmes/webpush-go"

	"agentdial/hostgo/internal/sys/home"
)

const (
	pushTimeout = 15 * time.Second
	// pushLife is how long a push service keeps a notice for a phone that is out of reach.
	pushLife = time.Hour
)

// ErrUnsubscribed means that the push service no longer knows a subscription.
var ErrUnsubscribed = errors.New("the subscription has ended")

// NewPushKeys returns the keys for home.Desk.
func NewPushKeys() (private, public string, err error) { return webpush.GenerateVAPIDKeys() }

// Push sends a notice to a phone, encrypted so that its push service cannot read it.
func Push(ctx context.Context, desk home.Desk, to home.Push, notice Notice) error {
	payload, _ := json.Marshal(notice) // It is only strings.
	subscription := webpush.Subscription{Endpoint: to.Endpoint, Keys: webpush.Keys(to.Keys)}
	response, err := webpush.SendNotificationWithContext(ctx, payload, &subscription, &webpush.Options{
		HTTPClient: &http.Client{Timeout: pushTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
		Subscriber: desk.Phone.URL, VAPIDPrivateKey: desk.PushKey, VAPIDPublicKey: desk.PushPublicKey,
		Topic: topic(notice.Session), TTL: int(pushLife.Seconds()), Urgency: webpush.UrgencyHigh,
	})
	if failed, isRequest := errors.AsType[*url.Error](err); isRequest {
		return failed.Err // The endpoint stays out of the log.
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusNotFound || status == http.StatusGone:
		return ErrUnsubscribed
	case status/100 != 2:
		return fmt.Errorf("the push service answered %d", status)
	}
	return nil
}

// topic names a session to a service that keeps only the newest notice of each.
func topic(session string) string {
	sum := sha256.Sum256([]byte(session))
	return hex.EncodeToString(sum[:8])
}
